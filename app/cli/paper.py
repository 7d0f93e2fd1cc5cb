"""Sheets of paper, as `record --size` names them."""

import re
from typing import NamedTuple

USUAL_DPI, LEAST_DPI, MOST_DPI = 300, 10, 2400
LARGEST_FRAME, LARGEST_POSTER = 4096, 16_384
"""Pixels along a side."""
MILLIMETRES = {
    "A0": (841, 1189),
    "A1": (594, 841),
    "A2": (420, 594),
    "A3": (297, 420),
    "A4": (210, 297),
    "Letter": (215.9, 279.4),
    "Tabloid": (279.4, 431.8),
}
_PER_INCH = 25.4


class Paper(NamedTuple):
    name: str
    is_landscape: bool

    @classmethod
    def named(cls, text: str) -> "Paper | None":
        """As in "A0" or "a3-landscape"."""
        found = re.fullmatch(r"(\w+?)(?:[-_ ]?(portrait|landscape))?", text.strip().lower())
        if found and (name := found[1].capitalize()) in MILLIMETRES:
            return cls(name, found[2] == "landscape")
        return None

    @property
    def most_dpi(self) -> int:
        return int(LARGEST_POSTER * _PER_INCH / MILLIMETRES[self.name][1])

    def pixels(self, dpi: int) -> tuple[int, int]:
        short, long = (round(side / _PER_INCH * dpi) for side in MILLIMETRES[self.name])
        return (long, short) if self.is_landscape else (short, long)
