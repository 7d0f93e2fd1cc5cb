"""Pendularium's entry point in a checkout."""

import sys

from app.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
