"""What the user has chosen for one recording, and what has come of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from app.recordings.recording import Recording, Run
from app.screens.twin.job import Choices, FitJob, Outcome
from scenes.format.document import stamp_of


class Study:
    def __init__(self, path: Path) -> None:
        self.path, self.stamp = path, stamp_of(path)
        self.job: FitJob | None = FitJob(Choices(path))
        self.outcome: Outcome | None = None
        """The last one. It stays until the job has another."""
        self.recording: Recording | None = None
        """The last that could be read, so that a bad choice leaves the columns on offer."""

    @property
    def choices(self) -> Choices:
        latest = self.job or self.outcome
        return latest.choices if latest else Choices(self.path)

    @property
    def run(self) -> Run | None:
        """The one that is chosen, or else the one that was fitted."""
        if not self.recording:
            return None
        twin = self.outcome and self.outcome.twin
        number = self.choices.request.run or (twin.run_number if twin else 1)
        return self.recording.nearest_run(number)

    def ask(self, **changes: Any) -> None:
        """Fit again with some of the request changed."""
        self._start(replace(self.choices, request=replace(self.choices.request, **changes)))

    def read_with(self, time: str | None, rate: float | None) -> None:
        """Other times make the chosen run, columns and span meaningless."""
        request = replace(self.choices.request, run=None, signals=(), start=None, end=None)
        self._start(Choices(self.path, time, rate, request))

    def update(self) -> bool:
        """Says whether there is a new outcome."""
        if not self.job:
            return False
        outcome = self.job.outcome
        self.recording = self.job.recording or self.recording
        if outcome:
            self.job, self.outcome = None, outcome
        return bool(outcome)

    def cancel(self) -> None:
        """The choices go back to those of the last outcome."""
        if self.job:
            self.job.cancel()
        self.job = None
        self.recording = (self.outcome and self.outcome.recording) or self.recording

    def _start(self, choices: Choices) -> None:
        if choices == self.choices and (self.job or self.outcome):
            return
        same = (
            each.recording
            for each in (self.job, self.outcome)
            if each and (each.choices.time, each.choices.rate) == (choices.time, choices.rate)
        )
        recording = next(filter(None, same), None)
        self.cancel()
        self.job = FitJob(choices, recording)
