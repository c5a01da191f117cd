"""One operator's hand shapes, told apart by their outlines."""
