"""Rendered people with exact ground truth."""
