"""Pendulum motion as NumPy arrays.

>>> import pendularium
>>> motion = pendularium.simulate("double", seconds=10, set={"length": [1, 0.5]})
>>> motion["p1_x2"].shape
(1001,)
"""

from typing import TYPE_CHECKING

from app.version import __version__

__all__ = ["Motion", "Scene", "SceneError", "__version__", "load", "run", "simulate"]

if TYPE_CHECKING:
    from pendularium._api import Motion, Scene, SceneError, load, simulate
else:

    def __getattr__(name):
        """NumPy and Numba are imported on first use, so that `pendularium --help` is quick."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from pendularium import _api

        return getattr(_api, name)

    def __dir__():
        return __all__


def run() -> int:
    """Run the `pendularium` command with the arguments in `sys.argv`, and give its exit status."""
    from app.cli.main import main

    return main()
