"""Data sets, torch networks, training and evaluation."""
