"""The small parent process that restarts the exhibit's window. It loads no physics."""
