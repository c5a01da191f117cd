"""Composed tasks, given by simulated operators."""
