"""Reading and fitting a recording, away from the frame loop."""

import threading
import traceback
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.fitting.request import Request
from app.recordings.recording import Recording
from app.system.errors import UserError
from app.system.threads import short_turns
from scenes.scene import Scene

if TYPE_CHECKING:
    from app.fitting.twin import Twin

_READ, _FITTED = 0.05, 0.95
"""Shares of the progress bar."""
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Choices:
    path: Path
    time: str | None = None
    rate: float | None = None
    request: Request = field(default_factory=Request)


@dataclass(frozen=True, eq=False)
class Outcome:
    """As far as the work got."""

    choices: Choices
    recording: Recording | None = None
    twin: "Twin | None" = None
    scene: Scene | None = None
    """The twin's, if it fits."""
    error: UserError | None = None


class _CancelledError(Exception):
    pass


class FitJob:
    def __init__(self, choices: Choices, recording: Recording | None = None) -> None:
        """A `recording` saves reading the file again."""
        self.choices, self.recording = choices, recording
        self.progress = 0.0
        self.outcome: Outcome | None = None
        self._cancelled = False
        threading.Thread(target=self._work, name="fit", daemon=True).start()

    def cancel(self) -> None:
        self._cancelled = True

    def _work(self) -> None:
        with _ONE_AT_A_TIME, short_turns():
            try:
                self.outcome = self._fit()
            except _CancelledError:
                pass
            except UserError as error:
                self.outcome = Outcome(self.choices, self.recording, error=error)
            except Exception:  # a strange file must not leave the bar waiting for ever
                traceback.print_exc()
                fault = UserError("the program failed on this file; try other columns or times")
                self.outcome = Outcome(self.choices, self.recording, error=fault)

    def _fit(self) -> Outcome:
        from app.recordings.reading import read

        choices, go_on = self.choices, partial(self._report, 0)
        go_on()
        self.recording = self.recording or read(choices.path, choices.time, choices.rate, go_on)
        go_on()
        from app.fitting.twin import twin_of  # SciPy's solvers take half a second to load

        twin = twin_of(self.recording, choices.request, self._report)
        if twin.fit.failure:
            return Outcome(choices, self.recording, twin)
        self._report(1)
        _ = twin.fit.recorded  # slow, and then kept
        return Outcome(choices, self.recording, twin, twin.scene())

    def _report(self, share: float) -> None:
        if self._cancelled:
            raise _CancelledError
        if self.recording:
            self.progress = max(self.progress, _READ + share * (_FITTED - _READ))
