"""A white matplotlib figure that can set any of the window's words, and the file made from it."""

import functools
import io
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from render import text
from render.text import fonts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Kind = Literal["png", "svg"]
KINDS: tuple[Kind, ...] = ("png", "svg")

DOTS_PER_INCH = 300
_IN_USE = threading.Lock()
"""matplotlib has one set of settings for all threads."""


def printable(words: str) -> str:
    """As the window would draw it. What is left out could make an SVG file invalid."""
    return "".join(run for _, run in text.font_runs(words))


def file_of(
    draw: Callable[["Figure"], None],
    words: Iterable[str],
    kind: Kind,
    page: tuple[float, float, float, float] | None = None,
) -> bytes:
    """What `draw` puts on a figure. `words` are those that it writes.

    `page` is the left, bottom, width and height in inches. By default it fits the drawing closely.
    """
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox

    needed = (file for each in words for file, _ in text.font_runs(each))
    files = dict.fromkeys([fonts.main(), fonts.bundled(), *needed])
    area = Bbox.from_bounds(*page) if page else "tight"
    with _IN_USE, matplotlib.rc_context():
        matplotlib.rcdefaults()  # the user's own settings may be for a dark screen
        matplotlib.rcParams.update(
            {
                "font.family": [*map(_family, files)],
                "font.size": 11,
                "text.parse_math": False,
                "agg.path.chunksize": 5000,
            }
        )
        figure, data = Figure(), io.BytesIO()
        draw(figure)
        figure.savefig(data, format=kind, dpi=DOTS_PER_INCH, bbox_inches=area, pad_inches=0.12)
    return data.getvalue()


@functools.cache
def _family(file: Path) -> str:
    """matplotlib falls back from one font to the next only if they are asked for by name."""
    from matplotlib import font_manager

    name = f"Pendularium {len(font_manager.fontManager.ttflist)}"
    font_manager.fontManager.ttflist.append(
        font_manager.FontEntry(fname=str(file), name=name, weight=400, size="scalable")
    )
    return name
