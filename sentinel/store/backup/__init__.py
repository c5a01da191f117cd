"""Backups of the data folder: one ZIP file, made while the server runs."""
