"""The command line, the window and everything that joins physics to pictures."""
