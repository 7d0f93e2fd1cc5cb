"""Builds the wheel, and is left out of it."""
