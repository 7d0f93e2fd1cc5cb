"""The script that each of the bundle's programs runs."""

import sys
from pathlib import Path

from app.cli.bundled import start

sys.exit(start(Path(sys.executable), sys.argv[1:]))
