"""Labelled clips: finding them, splitting them by person, and reading their hands and bodies."""
