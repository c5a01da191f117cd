"""Searching, counting and exporting past alerts."""
