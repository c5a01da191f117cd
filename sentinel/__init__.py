"""Sentinel: raises an alert when someone makes a hand signal at a security camera."""
