"""Smoke, and what thermal and depth cameras make of a scene."""
