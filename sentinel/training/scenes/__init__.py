"""Trains a scene classifier on pictures of a site."""
