"""`sentinel train` for hands: from labelled clips to a model for live video."""
