"""How much the exhibit is used. Only `watcher.py` needs the physics."""
