"""Recorded trials: keeping them, tabulating them, and fitting a line to them."""
