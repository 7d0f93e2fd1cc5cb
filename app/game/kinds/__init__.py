"""One module for each kind of challenge."""
