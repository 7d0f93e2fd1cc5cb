"""The model that is written as formulas in a scene file."""
