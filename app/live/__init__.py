"""One running scene: its clock, its camera, and the hands on it."""
