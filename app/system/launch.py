"""How the program starts another copy of itself."""

import sys
from collections.abc import Sequence

_APP = __name__.removesuffix(".system.launch")
"""Installed, the package has a longer name than in the checkout."""


def own_command(arguments: Sequence[str]) -> list[str]:
    """Runs the command line with `arguments`. The copy finds its modules where this one does."""
    launch = (
        f"import sys; sys.path[:] = {list(map(str, sys.path))!a}; from {_APP}.cli.main import main"
    )
    return [sys.executable, "-c", f"{launch}; sys.exit(main())", *arguments]
