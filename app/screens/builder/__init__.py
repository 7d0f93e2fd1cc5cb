"""Building pendulums by hand."""
