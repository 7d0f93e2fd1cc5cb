import sys

from pendularium import run

sys.exit(run())
