"""Scenes that are being built, with their undo."""
