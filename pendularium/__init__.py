"""Pendulum motion as NumPy arrays.

>>> import pendularium
>>> motion = pendularium.simulate("double", seconds=10, set={"length": [1, 0.5]})
>>> motion["p1_x2"].shape
(1001,)
"""

from typing import TYPE_CHECKING

from app.version import __version__

__all__ = ["Fit", "Motion", "Scene", "SceneError", "__version__", "fit", "load", "run", "simulate"]

if TYPE_CHECKING:
    from pendularium._api import Motion, Scene, SceneError, load, simulate
    from pendularium._fit import Fit, fit
else:

    def __getattr__(name):
        """NumPy and Numba are imported on first use, so that `pendularium --help` is quick."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name in ("Fit", "fit"):
            from pendularium import _fit as module
        else:
            from pendularium import _api as module
        return getattr(module, name)

    def __dir__():
        return __all__


def run() -> int:
    """Run the `pendularium` command with the arguments in `sys.argv`, and give its exit status."""
    from app.cli.main import main

    return main()
