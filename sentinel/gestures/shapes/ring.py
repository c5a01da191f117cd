"""The six hand shapes of joint commands."""

SHAPES = ("paper", "horizontal_palm", "horizontal_knife", "rock", "vertical_knife", "vertical_palm")
"""g1 to g6. Each is likeliest to be mistaken for a neighbour, and the last is next to the first."""
