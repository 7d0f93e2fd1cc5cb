"""Every instrument that a scene may name, declared once."""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sim.analysis.chaos_map import can_be_mapped
from sim.core.model import Model


class Kind(enum.Enum):
    FIXED = enum.auto()
    """Only a scene's file opens it."""
    SCREEN = enum.auto()
    CARD = enum.auto()
    """A part of the lab's panel."""
    DISPLAY = enum.auto()
    """The lab gives it a pane of its own."""
    OVERLAY = enum.auto()
    """The lab draws it over the scene."""


@dataclass(frozen=True)
class Instrument:
    meaning: str
    kind: Kind = Kind.FIXED
    is_filmed: bool = True
    """False if it is of no use without a pointer."""
    is_control: bool = False
    """If so, an exhibit shows it only where the exhibit's file offers it."""
    suits: Callable[[Sequence[Model]], bool] = lambda models: True
    needs: str = ""
    """What to say of a scene that it does not suit."""


INSTRUMENTS = {
    "clock": Instrument("The time"),
    "period": Instrument(
        "The exact and small-angle periods of the first single pendulum or rod, undamped"
    ),
    "distance": Instrument(
        "Between the tips of the first and last copies, or of the first two pendulums",
        suits=lambda models: len(models) > 1 or models[0].copies > 1,
        needs="needs two to compare; add copies = 2",
    ),
    "map": Instrument(
        "The chaos map of a double pendulum or a custom model, or the basins of magnets",
        suits=lambda models: can_be_mapped(models[0]),
        needs='needs a first pendulum with model = "chain" or "compound" and links = 2, '
        'or model = "magnetic" or "custom", and no drive or torque',
    ),
    "drive": Instrument(
        "A switch for the shaking",
        is_filmed=False,
        suits=lambda models: any(model.has_drive for model in models),
        needs="needs a pendulum with a drive to switch",
    ),
    "builder": Instrument("The builder, open from the start", Kind.SCREEN, is_filmed=False),
    "timeline": Instrument("The lab's rewind slider", Kind.CARD, is_filmed=False, is_control=True),
    "parameters": Instrument("The lab's sliders", Kind.CARD, is_filmed=False, is_control=True),
    "measure": Instrument("The lab's period timer and stopwatch", Kind.CARD, is_filmed=False),
    "notebook": Instrument("The lab's notebook", Kind.DISPLAY, is_filmed=False, is_control=True),
    "energy": Instrument("The lab's energy bars", Kind.DISPLAY),
    "modes": Instrument("The lab's normal modes", Kind.DISPLAY, is_filmed=False, is_control=True),
    "chaos": Instrument("The lab's ghost and Lyapunov exponent", Kind.DISPLAY),
    "lagrangian": Instrument(
        "The lab's panel with the formulas of a custom model, typeset",
        Kind.DISPLAY,
        suits=lambda models: any(model.coordinates for model in models),
        needs='needs a pendulum with model = "custom"',
    ),
    "velocities": Instrument("Velocity arrows", Kind.OVERLAY),
    "forces": Instrument("Force arrows", Kind.OVERLAY),
    "ruler": Instrument("A ruler", Kind.OVERLAY),
    "protractor": Instrument("A protractor", Kind.OVERLAY),
}

PLOT_CARDS = ("plot", "second_plot")
"""A scene opens these with its [[plot]] tables."""
DISPLAYS = (
    *PLOT_CARDS,
    "sweep",
    *(name for name, each in INSTRUMENTS.items() if each.kind is Kind.DISPLAY),
)
CARDS = (*(name for name, each in INSTRUMENTS.items() if each.kind is Kind.CARD), *DISPLAYS)
OVERLAYS = tuple(name for name, each in INSTRUMENTS.items() if each.kind is Kind.OVERLAY)
