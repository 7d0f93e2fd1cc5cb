"""Choosing a scene from its picture."""
