"""Measures a model on labelled clips and footage. Nothing here needs torch."""
