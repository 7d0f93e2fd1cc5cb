"""What the supervisor's children do: stand by, play, and cover the desktop."""
