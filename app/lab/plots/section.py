"""A Poincaré section: the points from the motion on screen, and those from a background run."""

from dataclasses import replace

from app.lab.background import SectionJob
from app.lab.context import LabContext
from app.lab.numbers import written
from render.plot import Curve, Look
from render.theme import linear
from sim.analysis import signals
from sim.analysis.quantities import main_coordinate
from sim.analysis.section import settles_in_time, settling_time, trigger_of
from sim.arrays import Floats
from sim.core.model import Model

_EARLIER = 0.25
"""How strongly the points from before a throw show."""


class Section:
    def __init__(self, context: LabContext) -> None:
        self._context = context
        self.job: SectionJob | None = None
        self._job_for: object = None
        self._job_of: tuple[Model, int | None] | None = None
        self._earlier: SectionJob | None = None
        """In an exhibit, a throw dims the attractor instead of leaving an empty plot."""

    def update(self, is_wanted: bool, last_mass: int | None) -> None:
        """It fills itself whenever the pendulum has been left alone."""
        context, pendulum = self._context, self._context.pendulum
        start = context.simulation.starts[context.index].tobytes()
        run = (context.run, start, last_mass) if is_wanted and not pendulum.hands else None
        if run != self._job_for:
            self.close()
            if self._job_of != (of := (context.model, last_mass)):
                self._job_of, self._earlier = of, None
            elif context.live.is_public:
                jobs = filter(None, (self._earlier, self.job))
                self._earlier = max(jobs, key=lambda job: len(job.found), default=None)
            self.job = SectionJob(*pendulum.moment(), last_mass) if run else None
            self._job_for = run

    def close(self) -> None:
        if self.job:
            self.job.cancel()

    def curves(self, rows: Floats, columns: list[int], is_too_fast: bool) -> list[Curve]:
        model, theme = self._context.model, self._context.theme
        trigger = trigger_of(model)
        filled = (
            self._filled(self.job, columns) if model.strobe_frequency or not is_too_fast else []
        )
        points = signals.crossings(rows, trigger.key, level=trigger.level)[:, columns]
        if not settling_time(model):
            return [*filled, Curve(points, linear(theme.text), Look.DOTS)]
        # The live points lead up to the attractor, which covers them once they are on it.
        grey, label = 0.5 * linear(theme.quiet_text), self._context.words("lab.unsettled")
        label = "" if self._context.live.is_public else label
        if not settles_in_time(model):
            filled = [replace(curve, color=grey) for curve in filled]
        earlier = [
            replace(curve, color=_EARLIER * curve.color + (1 - _EARLIER) * linear(theme.ground))
            for curve in self._filled(self._earlier, columns)
        ]
        return [*earlier, Curve(points, grey, Look.DOTS, label, is_data=False), *filled]

    def notes(self) -> tuple[str, ...]:
        """Where the user has named the coordinates, nothing else says when a point is taken."""
        model, words = self._context.model, self._context.words
        if not model.coordinates:
            return ()
        if model.strobe_frequency:
            period = written(1 / model.strobe_frequency, "s", trim=True)
            return (words("lab.strobed", period=period),)
        main = model.named_coordinates[main_coordinate(model)]
        level = written(trigger_of(model).level, main.unit, trim=True)
        return (words("lab.crossing", name=main.name, level=level),)

    def _filled(self, job: SectionJob | None, columns: list[int]) -> list[Curve]:
        if not job:
            return []
        context, hues = self._context, self._context.theme.colors("rainbow", 0, 7)
        return [
            Curve(points, hues[3 * n % 7] if n else context.color, Look.DOTS)
            for n, points in reversed(list(enumerate(job.orbits(columns))))
        ]
