"""Teaching the recognisers that read a whole body."""
