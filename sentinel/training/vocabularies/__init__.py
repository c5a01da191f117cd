"""Recipes of the ready vocabularies, which learn from the simulator alone."""
