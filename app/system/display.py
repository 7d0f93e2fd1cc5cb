"""What is assumed of a display that does not say how often it is refreshed."""

USUAL_RATE = 60.0
"""Frames a second."""
USUAL_INTERVAL = 1 / USUAL_RATE
