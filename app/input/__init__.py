"""Keys, pointers and gestures, apart from what they act on."""
