"""The recipe behind `sentinel train`: from labelled clips to a model for live video."""
