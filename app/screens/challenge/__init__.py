"""Playing a scene that has challenges."""
