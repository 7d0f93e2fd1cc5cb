"""The command line, as the program's own children enter it."""

import sys

from app.cli.main import main

sys.exit(main())
