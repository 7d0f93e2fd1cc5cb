"""The window, its loop, and the player that passes input to the screens."""
