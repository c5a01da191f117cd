"""Runs cameras and footage on a Ray cluster. Nothing imports Ray unless one is configured."""
