"""Pendulums in motion on one clock: commands, history, crowds and tables."""
