"""Curves from earlier runs, each named by the settings in which it differs from the others."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace

import numpy as np

from app.lab.context import LabContext
from app.lab.settings import Settings, Values, label_of, value_in_words
from render.plot import Curve
from render.theme import linear
from render.ui.widgets import Button

_MOST = 5
_MOST_NAMED = 2
"""Settings in one curve's name."""


class KeptCurves:
    def __init__(
        self, context: LabContext, settings: Settings, axes: Callable[[], Hashable]
    ) -> None:
        """Each curve belongs to the `axes` that it was kept on, and comes back with them."""
        self._context, self._settings, self._axes = context, settings, axes
        self._by_axes: dict[Hashable, list[tuple[Curve, Values]]] = defaultdict(list)

    @property
    def _kept(self) -> list[tuple[Curve, Values]]:
        return self._by_axes[self._axes()]

    def __bool__(self) -> bool:
        return bool(self._kept)

    def keep(self, curve: Curve) -> None:
        """The oldest gives way to it, if there are too many."""
        theme, own = self._context.theme, self._context.color
        del self._kept[: 1 - _MOST]
        taken = [own, *(each.color for each, _ in self._kept)]
        colors = (linear(color) for color in theme.palette.values())
        color = next(c for c in colors if not any(np.allclose(c, other) for other in taken))
        kept = replace(curve, points=curve.points.copy(), color=color, marks_end=False)
        self._kept.append((kept, self._settings.values()))

    def clear(self) -> None:
        self._kept.clear()

    def clear_button(self, key: str) -> list[Button]:
        label = self._context.words("lab.clear_kept")
        return [Button(label, self.clear, closes=True, key=f"{key}.clear")] if self else []

    def under(self, curves: list[Curve], ignored: str = "") -> list[Curve]:
        """The kept ones, and then `curves`. The setting `ignored` goes into no name."""
        if not self._kept:
            return curves
        *names, now = self._names(
            [*(each for _, each in self._kept), self._settings.values()], ignored
        )
        kept = [
            replace(curve, label=name) for (curve, _), name in zip(self._kept, names, strict=True)
        ]
        return [*kept, *(replace(curve, label=curve.label or now) for curve in curves)]

    def _names(self, runs: list[Values], ignored: str) -> Iterator[str]:
        words = self._context.words
        shared = [name for name in runs[0] if all(name in run for run in runs) and name != ignored]
        differing = [name for name in shared if len({run[name] for run in runs}) > 1]
        seen = set()
        for number, run in enumerate(runs, 1):
            name = words("lab.comma").join(
                f"{label_of(name, words)} {value_in_words(*run[name], words)}"
                for name in differing[:_MOST_NAMED]
            )
            yield name if name and name not in seen else words("lab.run", number=number)
            seen.add(name)
