"""The installed `pendularium` command. It offers no Python API."""

import sys
from pathlib import Path


def run() -> int:
    """Put the program's folders on the path: inside this package in a wheel, else the checkout."""
    package = Path(__file__).resolve().parent
    internal = package / "_internal"
    sys.path.insert(0, str(internal if internal.is_dir() else package.parent))

    from app.cli.main import main

    return main()
