"""A scene, as read from its file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

import numpy as np

from scenes.overrides import Override
from sim.arrays import Floats, Point
from sim.core.figure import Bounds
from sim.core.model import Model

Translations: TypeAlias = Mapping[str, str]


@dataclass(frozen=True)
class View:
    """What the scene fixes of the camera. Whatever is None is left to the program."""

    center: Point | None
    height: float | None
    azimuth: float | None = None
    elevation: float | None = None
    """These two are the eye's angles in degrees, if the scene has three dimensions."""


@dataclass(frozen=True)
class TourCues:
    """How an exhibit's tour shows the scene. Whatever is None is left to the program."""

    start: float | None = None
    """Seconds of its motion that are skipped."""
    throw: float | None = None
    """Seconds for which it shows before the demonstration hand comes."""


@dataclass(frozen=True)
class Entry:
    """One [[pendulum]]: its physics, and how it is shown."""

    model: Model
    color: str | None
    label: Translations
    trail: float


@dataclass(frozen=True)
class PlotChoice:
    kind: str
    x: str = ""
    y: str = ""
    compare: bool = False
    radians: bool = False
    contours: bool = True


@dataclass(frozen=True)
class SliderChoice:
    name: str
    ends: tuple[float, float] | None = None


@dataclass(frozen=True)
class LabChoice:
    """A [lab] table."""

    sliders: tuple[SliderChoice, ...] = ()
    reading: str = ""
    experiment: bool = False
    hide: tuple[str, ...] = ()
    half: str = ""
    full: str = ""

    def hides(self, name: str) -> bool:
        """Hiding "length" hides "length.2" too, and the reverse. Modes are exact answers."""
        name = "exact" if name == "modes" and "exact" in self.hide else name
        return any(
            f"{name}.".startswith(f"{hidden}.") or hidden.startswith(f"{name}.")
            for hidden in self.hide
        )


@dataclass(frozen=True)
class SweepChoice:
    """A [sweep] table."""

    vary: str
    ends: tuple[float, float]
    count: int = 100
    measure: str = "period"
    settle: float = 0
    seconds: float = 30
    open: bool = True


@dataclass(frozen=True)
class Challenge:
    """One [[challenge]], which is one level of a game."""

    kind: str
    caption: Translations
    entry: Entry
    values: Mapping[str, Any]
    """Of every key that its kind has."""
    given: Mapping[str, Any]
    """The table as the file has it."""

    @property
    def marks(self) -> tuple[float, ...]:
        """The scores that earn one, two and three stars."""
        return tuple(self.values["marks"])

    def number(self, key: str) -> float:
        return float(self.values[key])

    def places(self, key: str) -> Floats:
        return np.array(self.values[key], np.float64).reshape(-1, 2)

    def box(self, key: str) -> Bounds | None:
        return Bounds(*self.values[key]) if self.values[key] else None


@dataclass(frozen=True)
class Scene:
    LAST: ClassVar[float] = 1000
    """The order of a scene that gives none."""

    path: Path
    title: Translations
    caption: Translations
    about: Translations
    """The answer to an exhibit's "What am I seeing?"."""
    order: float
    group: Translations
    """Its heading in the gallery."""
    view: View | None
    instruments: tuple[str, ...]
    plots: tuple[PlotChoice, ...]
    entries: tuple[Entry, ...]
    tour: TourCues = TourCues()
    stamp: tuple[int, ...] = ()
    """Of its file, when that was read."""
    overrides: tuple[Override, ...] = ()
    """What was given in place of its file's values. They apply again when that is reloaded."""
    challenges: tuple[Challenge, ...] = ()
    lab: LabChoice = LabChoice()
    sweep: SweepChoice | None = None
    invitation: Translations = field(default_factory=dict)
    """What an exhibit file asks visitors to do with it."""

    def with_models(self, models: Sequence[Model]) -> "Scene":
        pairs = zip(self.entries, models, strict=True)
        return replace(self, entries=tuple(replace(entry, model=model) for entry, model in pairs))

    def of_level(self, level: Challenge) -> "Scene":
        """That level's pendulum, with no game."""
        caption, entries = level.caption or self.caption, (level.entry,)
        return replace(self.bare(), caption=caption, entries=entries, view=None, challenges=())

    def bare(self) -> "Scene":
        """With no instruments."""
        return replace(self, instruments=(), plots=(), lab=LabChoice(), sweep=None)

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def models(self) -> list[Model]:
        return [entry.model for entry in self.entries]


def name_of(path: Path) -> str:
    return path.stem.removesuffix(".toml").encode(errors="replace").decode()
