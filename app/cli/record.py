"""`pendularium record`: the window's picture of a scene, frame by frame, with no window."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pygame
from tqdm import tqdm

from app.capture.saving import png_of
from app.capture.video import even, gif, mp4
from app.game.film import GameFilm
from app.input.pointers import Pointers
from app.live.hud import Hud
from app.live.playback import LONGEST_FRAME, Playback
from app.session.scene_view import SceneView, Setup
from app.system.errors import UserError
from app.system.files import replacing
from app.system.stopping import undisturbed
from app.system.terminal import say
from app.system.write_errors import check_disk, unknown_kind
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas, new_surface
from render.raster.exposure import Exposure
from render.theme import Theme
from scenes.format.instruments import INSTRUMENTS
from scenes.scene import Scene
from sim.integrate.step_control import TooFastError

MOST_FRAMES = 2_000_000
_FASTEST_GIF = Fraction(50)
"""Browsers slow down any GIF that asks for more."""


@dataclass(frozen=True)
class RecordOptions:
    seconds: Fraction
    fps: Fraction | None = None
    size: tuple[int, int] | None = None
    long_exposure: bool = False
    has_text: bool = True
    theme: str = "dark"
    start: Fraction = Fraction(0)

    @property
    def end(self) -> Fraction:
        return self.start + self.seconds


def record(scene: Scene, options: RecordOptions, words: Catalogue, output: Path) -> None:
    kind = output.suffix.lower()
    if kind not in (".mp4", ".gif", ".png"):
        raise unknown_kind(output, ".mp4, .gif or .png")
    size = options.size or ((640, 360) if kind == ".gif" else (1920, 1080))
    fps = options.fps or Fraction(25 if kind == ".gif" else 60)
    if kind == ".gif" and fps > _FASTEST_GIF:
        fps = _FASTEST_GIF
        say(f"{output}: a GIF plays at most {fps} frames a second; using that")
    frames = max(round(options.seconds * fps), 1)
    if kind != ".png":
        if frames > MOST_FRAMES:
            raise UserError(
                f"{output}: {frames:,} frames; use fewer --seconds, for at most {MOST_FRAMES:,}"
            )
        check_disk(output, frames * size[0] * size[1] // (20 if kind == ".gif" else 1000))
    try:
        if kind == ".png":
            with replacing(output) as draft:
                *_, last = _pictures(scene, options, words, size, [options.end])
                draft.write_bytes(png_of(last))
        else:
            size = even(size) if kind == ".mp4" else size
            encoder = mp4 if kind == ".mp4" else gif
            with replacing(output) as draft, encoder(draft, size, fps) as add:
                times = (options.start + frame / fps for frame in range(frames))
                for picture in _pictures(scene, options, words, size, times):
                    add(picture)
    except TooFastError as error:
        raise UserError(f"{scene.path}: {error}") from None


def _pictures(
    scene: Scene,
    options: RecordOptions,
    words: Catalogue,
    size: tuple[int, int],
    times: Iterable[Fraction],
) -> Iterator[pygame.Surface]:
    """One surface, drawn again at each of `times`."""
    theme, surface, canvas = Theme.load(options.theme), new_surface(size), Canvas()
    hud, area, scene = Hud(words), surface.get_rect(), _for_film(scene, options)
    playback = Playback(paused=False, clock=lambda: 0.0)  # no frame is ever late
    view: SceneView | GameFilm
    if scene.challenges and not options.long_exposure:
        view = GameFilm(scene, playback, hud, words)
    else:
        view = SceneView(scene, playback, hud, Pointers(), words, theme, area, Setup(is_film=True))
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    try:
        if options.long_exposure and isinstance(view, SceneView):
            _expose(view, canvas, theme, float(options.end))
        with tqdm(total=float(options.end), bar_format=layout, leave=False, disable=None) as bar:
            view.update(0, area, size, theme, resized=True)
            while view.is_working:
                time.sleep(0.05)
                view.update(0, area, size, theme, resized=True)
            now = Fraction(0)
            for then in times:
                while now < then:
                    step = min(then - now, Fraction(str(LONGEST_FRAME)))
                    view.update(float(step), area, size, theme, resized=False)
                    now += step
                    bar.update(float(now) - bar.n)
                with undisturbed():  # or the surface could be freed while other threads draw on it
                    view.draw(surface, canvas, theme, invitation=None)
                yield surface
    finally:
        view.close()


def _for_film(scene: Scene, options: RecordOptions) -> Scene:
    if options.has_text:
        return replace(
            scene, instruments=tuple(i for i in scene.instruments if INSTRUMENTS[i].is_filmed)
        )
    entries = tuple(replace(entry, label={}) for entry in scene.entries)
    levels = tuple(replace(level, caption={}) for level in scene.challenges)
    scene = replace(scene, entries=entries, challenges=levels)
    return replace(scene.bare(), title={}, caption={})


def _expose(view: SceneView, canvas: Canvas, theme: Theme, seconds: float) -> None:
    """The more line there will be, the fainter each part of it, so that it never fills up."""
    live = view.live
    view.framing.hold()
    live.show_trails, camera = False, view.framing.camera
    lines = sum(len(live.traced(index)) for index in range(len(live.shown)))
    strength = theme.exposure * float(np.clip(2.6 / math.sqrt(seconds * lines + 1e-9), 0.02, 1.2))
    exposure = Exposure(canvas.raster_for(view.area.size, theme), strength)

    def trace() -> None:
        for index in range(len(live.shown)):
            path, colors = live.tip_path(index), live.trail_colors(index, theme)
            exposure.trace(index, camera.to_pixels(path), colors)
            if live.space:
                below = camera.to_pixels(live.space.floor.under(path))
                exposure.trace(~index, below, colors, share=0.12)

    live.watchers.append(trace)
