"""Follows people from one detection to the next."""
