"""Challenges: their rules, the autopilot, and the best scores."""
