"""The scene file format: reading it, checking it and writing it."""
