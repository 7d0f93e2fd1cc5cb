"""The twin, which runs like any pendulum, and the recording's ghost, which keeps time with it."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pygame

from app.live.framing import Framing
from app.live.ghost import draw_ghost
from app.live.handling import Handling
from app.live.playback import Playback
from app.live.recovery import Recovery
from app.live.scene import LiveScene
from app.session.session import Session
from render.raster.canvas import Canvas
from render.theme import Theme, linear
from render.ui.hud import Tag
from render.world.camera import Viewport
from scenes.saving import starting_at
from scenes.scene import Scene
from sim.arrays import Floats, places
from sim.core.skeleton import Springs
from sim.integrate.step_control import TooFastError
from sim.tick import TICK

if TYPE_CHECKING:
    from app.fitting.twin import Twin

_SAMPLES_A_PERIOD = 60
_APART = 0.25
"""Of the ghost's usual distance from the middle of its swing, unless the fit is noisier."""
_TAIL_SECONDS, _TAIL_DOTS = 0.6, 36


class Pair:
    def __init__(
        self, twin: "Twin", scene: Scene, session: Session, playback: Playback, area: pygame.Rect
    ) -> None:
        self._twin, self._session, self._playback = twin, session, playback
        self._fit, self._track = twin.fit, twin.fit.recorded
        self.period = twin.fit.hypothesis.period
        self.live = LiveScene(scene)
        self._model = model = scene.models[0]
        self.framing = Framing(self.live, _viewport(area))
        self.handling = Handling(
            self.live, self.framing, playback, session.pointers, min(session.size)
        )
        self._recovery = Recovery(self.live, playback, may_stop=False)
        self._turns = np.arange(len(model.start())) < model.equations.angle_count
        self._states = self._track.states.copy()
        self._states[:, self._turns] = np.unwrap(self._states[:, self._turns], axis=0)
        tips = self._places(self._states[:: 1 + len(self._states) // 2000])[:, -1]
        apart = max(_APART, 5 * self._fit.error_share)
        self._apart = apart * float(np.sqrt(tips.var(axis=0).sum()))
        self._every = max(int(self.period / _SAMPLES_A_PERIOD / TICK), 1)
        self._has_run = False
        self.live.watchers.append(self._note_stride)
        self.restart()

    @property
    def time(self) -> float:
        """On the recording's clock."""
        ticks = self.live.simulation.tick - self._first_tick + self.live.between - 1
        return self.began + max(ticks, 0) * TICK

    @property
    def has_ghost(self) -> bool:
        return bool(self.time <= self._track.times[-1])

    @property
    def is_free(self) -> bool:
        """Whether a hand has taken the twin off the recording's course."""
        return self.handling.has_grabbed

    def colors(self, theme: Theme) -> list[Floats]:
        """Of the weights, and so of the channels."""
        return [theme.colors(None, index, 1)[0] for index in range(self.readings.shape[1] - 1)][
            ::-1
        ]

    def restart(self, time: float | None = None) -> None:
        """Put the twin where the recording is at `time`, or else where the fit begins."""
        time = self._fit.start if time is None else time
        if self._session.pointers.holding:
            self._session.pointers.cancel()
        last = self._track.times[-1] - self.period / 4
        self.began = float(max(min(time, last), self._track.times[0]))
        self._last_state = self._fit.state_at(self.began)
        self.live.place(0, self._last_state)
        self._playback.reset_pacing()
        self._first_tick = self.live.simulation.tick
        self.handling.has_grabbed = False
        self.parted_after: float | None = None
        self.readings = self._readings_of(np.array([self.began]), self._last_state[None])
        """Rows of a time and what the sensor would have read of the twin."""
        self._fresh: list[tuple[Floats, Floats]] = []

    def set_up(self) -> Scene:
        return self._twin.scene(self.began)

    def moment(self) -> Scene:
        return self.live.scene.with_models(
            [starting_at(*self.live.simulation.pendulums[0].moment())]
        )

    def update(self, elapsed: float, area: pygame.Rect) -> None:
        session, playback = self._session, self._playback
        try:
            playback.advance(self.live, elapsed)
        except TooFastError as error:
            session.pointers.cancel()
            if notice := self._recovery.recover(error):
                session.hud.notify(notice)
        if self._fresh:
            times, states = map(np.concatenate, zip(*self._fresh, strict=True))
            self.readings = np.vstack([self.readings, self._readings_of(times, states)])
            self._fresh = []
        if not self.is_free:
            self._compare()
        hands = [gesture.pixel for gesture in session.pointers.holding]
        at_once, self._has_run = session.is_resized or not self._has_run, True
        self.framing.update(elapsed, _viewport(area), at_once, hands, playback.paused)
        self.handling.update(elapsed, min(session.size))

    def draw(self, canvas: Canvas, theme: Theme) -> list[Tag]:
        """The ghost is the larger, so that it shows as an outline while the two agree."""
        camera, picture = self.framing.camera, min(self._session.size)
        sizes = self.live.draw(canvas, camera, theme, picture)
        if self.has_ghost:
            own, unit = sizes[0], picture / 720
            ages = np.linspace(0, 1, _TAIL_DOTS)
            states = self._ghost_at(self.time - _TAIL_SECONDS * ages)
            if self.live.show_trails:
                tail = camera.to_pixels(self._places(states)[:, -1])
                canvas.discs(tail, 1.6 * unit, linear(theme.text), 0.5 * (1 - ages) ** 2)
            rod = 0 if self._model.skeleton.all(Springs) else 2.6 * own.rod
            larger = replace(own, bobs=own.bobs + 7 * unit, rod=rod)
            motion = self._model.motion(states[0])
            draw_ghost(canvas, camera, theme, self._model.skeleton, motion, larger, 1.3 * unit)
        return self.handling.draw(canvas, theme, self._session.words, sizes, None)

    def _compare(self) -> None:
        """Begin again when the recording runs out, and otherwise note when the two part."""
        is_fitted = self.began < self._fit.end and not self._fit.hypothesis.may_be_chaotic
        if self.time >= (self._fit.end if is_fitted else self._track.times[-1]):
            self.restart()
        elif self.parted_after is None:
            state = self.live.simulation.pendulums[0].interpolated(np.arange(1), self.live.between)
            ghost, twin = self._places(np.vstack([self._ghost_at(np.array([self.time])), state]))
            if np.linalg.norm(ghost - twin, axis=-1).max() > self._apart:
                self.parted_after = self.time - self.began

    def _ghost_at(self, times: Floats) -> Floats:
        return np.column_stack([np.interp(times, self._track.times, c) for c in self._states.T])

    def _places(self, states: Floats) -> Floats:
        return places(self._model.motion(states))

    def _note_stride(self) -> None:
        """The simulation wraps its angles, and the recording does not."""
        path, tick = self.live.simulation.pendulums[0].path, self.live.simulation.tick
        if not (len(path) and self.has_ghost):
            return
        states = np.vstack([self._last_state, path[:, 0]])
        states[:, self._turns] = np.unwrap(states[:, self._turns], axis=0)
        self._last_state = states[-1]
        ticks = np.arange(1 - len(path), 1) + tick - self._first_tick
        if (kept := ticks % self._every == 0).any():
            self._fresh.append((self.began + TICK * ticks[kept], states[1:][kept]))

    def _readings_of(self, times: Floats, states: Floats) -> Floats:
        hypothesis, values, count = self._fit.hypothesis, self._fit.trial.values, len(states)
        motion = hypothesis.run(values, states, np.zeros(count), np.arange(count + 1))
        return np.column_stack([times, hypothesis.readings(values, motion)])


def _viewport(area: pygame.Rect) -> Viewport:
    whole = pygame.FRect(area)
    inner = whole.inflate([-0.06 * min(whole.size)] * 2)
    return Viewport(whole, inner, (), (inner,))
