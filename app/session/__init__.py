"""What the screens share: the open scene, the playlist, and the user's work."""
