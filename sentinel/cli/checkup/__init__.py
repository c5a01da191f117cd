"""The checks of `sentinel doctor`. None of them changes the data or sends a message."""
