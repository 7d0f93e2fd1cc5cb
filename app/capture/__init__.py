"""Saving pictures, data, scenes and video."""
