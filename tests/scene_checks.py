"""What must hold for any scene that loads. The tests try a few, and the campaign thousands."""

import contextlib
import itertools
import re
from unittest import mock

import numba.core.event
import numpy as np
import pygame

from app.input.actions import Action
from app.session.playlist import Playlist
from app.shell.player import Player
from assets.catalogue import Catalogue
from render import text
from render.raster import marks
from render.raster.bands import Raster
from render.raster.canvas import new_surface
from render.theme import Theme
from sim.integrate.step_control import TooFastError
from sim.runtime.simulation import Simulation

SIZE = (640, 400)
MOST_MARKS, MOST_TEXTS, MOST_OVERDRAW = 200_000, 2000, 500
"""The last allows for a hundred plates of twelve glowing magnets, all in one place."""


def check_energy(scene):
    """By slices of work, since one tick of an extreme scene can take minutes."""
    simulation, refusal = Simulation(scene.models), ""
    try:
        for _ in range(60):
            if simulation.time < 10 and simulation.work(1 + simulation.tick // 2):
                for pendulum in simulation.pendulums:
                    _check_accounts(pendulum)
    except TooFastError as error:
        refusal = str(error)
    causes = "it moves too fast|lost its inertia|NaN|grows without limit|one of its copies"
    assert not refusal or re.match(rf"pendulum \d+: after .* s, .*({causes})", refusal)
    for pendulum in simulation.pendulums:
        assert np.isfinite(pendulum.motion(0)).all()
        if pendulum.crowd and not pendulum.crowd.lead:
            assert pendulum.energy_error()[1:].max() < 1e-3 + 1e5 * _rounding(pendulum)


def _check_accounts(pendulum):
    assert pendulum.energy_error(with_crowd=False).max() < 1e-6 + _rounding(pendulum)


def _rounding(pendulum):
    """A drive against heavy damping, or a fall on a slack spring, can turn over a trillion times
    the energy by which errors are divided. So can anything, without gravity."""
    energy = pendulum.model.energy(pendulum.states)
    joules = 1e-13 * np.abs(pendulum.damping_work) + 1e-10 * (energy.kinetic + abs(energy.elastic))
    joules += 1e-12 * pendulum.model.masses.total * pendulum.model.span
    return joules.max() / max(
        pendulum.model.energy_scale, abs(energy.total - pendulum.model.pivot_energy).max(), 1e-300
    )


@contextlib.contextmanager
def no_compiling():
    with numba.core.event.install_recorder("numba:compiler_lock") as recorder:
        yield
    assert not recorder.buffer, "a kernel was compiled or loaded"


def check_frames(scene):
    """Play it, pause it, and open the builder. `compile_all` must have run."""
    with no_compiling():
        player = Player(Playlist([scene]), Theme.load("dark"), Catalogue(), SIZE)
        player.session.playback.clock = itertools.count(step=0.003).__next__  # three slices a frame
        try:
            for action in (None, None, Action.PAUSE, Action.BUILD):
                if action:
                    player.act(action)
                for _ in range(1 if action else 6):
                    player.update(0.1, SIZE)
                _check_picture(player, new_surface(SIZE))
        finally:
            player.close()


def _check_picture(player, surface):
    draw = Raster.draw

    def bounded(raster, rows, *others):
        assert len(rows) <= MOST_MARKS
        assert np.isfinite(rows[:, : marks.STRENGTH]).all()
        assert _painted(rows, raster.size) <= MOST_OVERDRAW * surface.width * surface.height
        draw(raster, rows, *others)

    writes = itertools.count()

    def counted(*arguments):
        assert next(writes) < MOST_TEXTS
        return pygame.Surface((9, 9))

    with mock.patch.object(Raster, "draw", bounded), mock.patch.object(text, "_rendered", counted):
        player.draw(surface)


def _painted(rows, size):
    """Roughly the pixels that the marks cover, counting each as often as it is covered."""
    ends, extent = rows[:, marks.X0 : marks.Y1 + 1].reshape(-1, 2, 2), rows[:, marks.EXTENT, None]
    low, high = (ends.min(axis=1) - extent).clip(0, size), (ends.max(axis=1) + extent).clip(0, size)
    box = high - low
    return np.minimum(box.prod(axis=1), 2 * extent[:, 0] * np.hypot(*box.T)).sum()
