"""Where a crowd's tips are, for drawing."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sim.arrays import Ints, spread

Singles: TypeAlias = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Places:
    """Many places, as the weighted sum of four arrays shaped (axis, place).

    That is how a cubic gives them. The sum is left to whatever draws them, since writing out a
    million and reading them back would cost more than the sum itself.
    """

    parts: tuple[Singles, Singles, Singles, Singles]
    weights: tuple[float, float, float, float]

    @classmethod
    def of(cls, places: Singles) -> Self:
        return cls((places, places, places, places), (1.0, 0.0, 0.0, 0.0))

    def __len__(self) -> int:
        return int(self.parts[0].shape[1])

    def at(self, which: Ints | slice = slice(None)) -> Singles:
        """Shaped (axis, place)."""
        total = np.multiply(self.parts[0][:, which], np.float32(self.weights[0]), order="C")
        for part, weight in zip(self.parts[1:], self.weights[1:], strict=True):
            if weight:
                total += part[:, which] * np.float32(weight)
        return total


@dataclass(frozen=True, eq=False)
class Cloud:
    """The last mass of every member of a crowd. A figure's own points are a sample of them."""

    tips: Places
    """Relative to the pivot."""
    members: Ints
    """The copy that each one is."""

    def sample(self, most: int) -> "Cloud":
        chosen = spread(most, len(self.members))
        return Cloud(Places.of(self.tips.at(chosen)), self.members[chosen])
