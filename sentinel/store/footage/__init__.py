"""Recorded footage: its files, and what its analysis found."""
