"""Builds the folder that runs without Python. Only `entry.py` and `trial.py` go into it."""
