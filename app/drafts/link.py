"""One link of a pendulum that is being built."""

from dataclasses import dataclass
from typing import NamedTuple


class Bar(NamedTuple):
    """How a link's mass is spread along it, in a form that survives a change of length or mass."""

    centre: float = 0.5
    """From the upper hinge to the centre of mass, over the length."""
    inertia: float = 1 / 12
    """About that centre, over mass·length²."""

    @classmethod
    def of(cls, length: float, mass: float, centre: float, inertia: float) -> "Bar":
        share, spread = as_written(centre / length), as_written(inertia / (mass * length**2))
        return cls(share, UNIFORM.inertia if spread == as_written(UNIFORM.inertia) else spread)


UNIFORM, BOB = Bar(), Bar(1.0, 0.0)


@dataclass(frozen=True)
class Link:
    """A rod or a spring with the mass at its end, or a bar that is its own mass."""

    length: float
    mass: float
    angle: float
    """In radians."""
    stiffness: float | None = None
    """None unless it is a spring."""
    strain: float = 0.0
    is_tuned: bool = True
    """Whether someone chose the stiffness. If not, it may rise to bear a growing load."""
    bar: Bar | None = None

    @property
    def span(self) -> float:
        return self.length * (1 + self.strain)

    @property
    def kind(self) -> str:
        return "bar" if self.bar else "rod" if self.stiffness is None else "spring"

    @property
    def centre(self) -> float:
        """Metres from the upper hinge to the centre of mass."""
        return as_written(self.bar.centre * self.length) if self.bar else self.length

    @property
    def inertia(self) -> float:
        return (self.bar or BOB).inertia * self.mass * self.length**2


def as_written(value: float) -> float:
    """Without the rounding errors of a trip to a model and back."""
    return float(f"{value:.12g}")
