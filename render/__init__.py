"""Draws figures, trails and panels onto any surface. Knows no model."""
