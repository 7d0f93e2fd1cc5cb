"""What can fill the window or a part of it, one screen to a folder or module."""
