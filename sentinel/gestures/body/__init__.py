"""Recognisers that read a whole body."""
