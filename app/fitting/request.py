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
        start, end = (0 if time is None else time for time in (self.start, self.end))
        faults = {
            f"--model must be one of {', '.join(MODELS)}": self.model not in (None, *MODELS),
            "--from and --to must be times in seconds": not math.isfinite(start + end),
            "--from must be before --to": None not in (self.start, self.end) and start >= end,
            "--run must be a whole number": not isinstance(self.run, int | None),
            "--length must be from 0.001 to 1000 m": not (
                self.length is None or 1e-3 <= self.length <= 1e3
            ),
            "--length is for a simple pendulum; leave it out": self.length
            and (self.scene or self.model not in (None, "simple")),
            "use --model or --scene, not both": self.model and self.scene,
            "--constant needs the --scene that it belongs to": self.constants and not self.scene,
        }
        if message := next((text for text, is_so in faults.items() if is_so), ""):
            raise UserError(message)
