"""Following whole bodies, for gestures that are made with the arms."""
