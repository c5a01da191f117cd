"""Motion and person detectors."""
