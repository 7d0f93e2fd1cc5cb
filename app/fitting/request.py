"""What the user says about a recording. Whatever is left out is worked out."""

import math
from dataclasses import dataclass

from app.system.errors import UserError
from scenes.scene import Scene
from sim.analysis.fit import MODELS


@dataclass(frozen=True)
class Request:
    model: str | None = None
    """One of MODELS."""
    signals: tuple[str, ...] = ()
    """Headings, or numbers from 1."""
    start: float | None = None
    end: float | None = None
    run: int | None = None
    """From 1."""
    unit: str | None = None
    """Of the signals, in place of what their headings say."""
    length: float | None = None
    """Of a simple pendulum in m, which then gives g."""
    scene: Scene | None = None
    """Its first pendulum is fitted in place of a `model`, by changing its `constants`."""
    constants: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        times = [time for time in (self.start, self.end) if time is not None]
        if self.model not in (None, *MODELS):
            raise UserError(f"--model must be one of {', '.join(MODELS)}")
        if not all(map(math.isfinite, times)):
            raise UserError("--from and --to must be times in seconds")
        if times[1:] and times[0] >= times[1]:
            raise UserError("--from must be before --to")
        if not isinstance(self.run, int | None):
            raise UserError("--run must be a whole number")
        if self.length is not None and not 1e-3 <= self.length <= 1e3:
            raise UserError("--length must be from 0.001 to 1000 m")
        if self.length and (self.scene or self.model not in (None, "simple")):
            raise UserError("--length is for a simple pendulum; leave it out")
        if self.model and self.scene:
            raise UserError("use --model or --scene, not both")
        if self.constants and not self.scene:
            raise UserError("--constant needs the --scene that it belongs to")
