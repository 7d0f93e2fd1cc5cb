"""The cards' pictures, made a few milliseconds at a time."""

import functools
import math
import time
from collections.abc import Hashable
from dataclasses import dataclass, replace

import pygame

from app.screens.gallery.subjects import Subject, needs_threads, subject_of
from app.session.pictures import Pictures, Shape
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas, new_surface
from render.theme import Rgb, Theme, mixed
from scenes.scene import Scene
from sim.integrate.step_control import TooFastError

_PATIENCE = 1.5
"""Seconds of processor time, after which a costly scene is pictured as far as it has got."""
_MOST_AT_ONCE, _MOST_THREADED = 4, 2
"""Of pictures that are being worked on, and of those that may use background threads."""
_GROUNDS = ("blue", "violet", "green", "pink")
"""The palette's colours that tint a card. Gold and orange would turn to brown."""
_UNLIKE = 100
"""The least distance between a tint and the pendulum's colour, in levels of RGB."""


@dataclass
class _Job:
    subject: Subject
    shape: Shape
    spent: float = 0.0
    is_framed: bool = False

    @property
    def area(self) -> pygame.FRect:
        """The part of the card that nothing will cover."""
        size, margin = self.shape.size, 0.035 * min(self.shape.size)
        side = max(margin, self.shape.inset)
        width, height = size[0] - 2 * side, size[1] - margin - self.shape.covered
        return pygame.FRect(side, margin, max(width, 1), max(height, 1))


class Thumbnails:
    def __init__(self, scenes: list[Scene], pictures: Pictures, words: Catalogue) -> None:
        self._scenes, self._pictures, self._words = scenes, pictures, words
        self._canvas, self._inks = Canvas(), tuple(scene.entries[0].color for scene in scenes)
        self._jobs: dict[int, _Job] = {}
        self._colors: Hashable = None

    def get(self, index: int, shape: Shape, theme: Theme) -> pygame.Surface | Rgb:
        """Until the right one is ready: one of another shape in these colours, or just a colour."""
        pictures = self._pictures.of(self._scenes[index], _colors_of(theme))
        plain = self._theme_for(index, theme).ground
        return pictures.get(shape) or next(reversed(pictures.values()), plain)

    def missing(self, wanted: dict[int, Shape], theme: Theme) -> list[int]:
        """`wanted` has the shape for each scene's number."""
        colors = _colors_of(theme)
        return [i for i in wanted if wanted[i] not in self._pictures.of(self._scenes[i], colors)]

    def work(self, wanted: dict[int, Shape], theme: Theme, seconds: float) -> None:
        """A few scenes take turns, so that a costly one does not hold up the others."""
        if self._colors != _colors_of(theme):
            self.close()
            self._colors = _colors_of(theme)
        for index in [i for i, job in self._jobs.items() if wanted.get(i) != job.shape]:
            self._jobs.pop(index).subject.close()
        missing = [index for index in self.missing(wanted, theme) if index not in self._jobs]
        deadline = time.perf_counter() + seconds
        for index in [i for i, job in self._jobs.items() if job.subject.is_waiting]:
            self._advance(index, theme)
        while time.perf_counter() < deadline:
            busy = [index for index, job in self._jobs.items() if not job.subject.is_waiting]
            is_free = sum(needs_threads(self._scenes[i]) for i in self._jobs) < _MOST_THREADED
            may_begin = (i for i in missing if is_free or not needs_threads(self._scenes[i]))
            if len(busy) < _MOST_AT_ONCE and (index := next(may_begin, -1)) >= 0:
                missing.remove(index)
                subject = subject_of(self._scenes[index], wanted[index].size, self._words, theme)
                self._jobs[index] = _Job(subject, wanted[index])
            elif busy:
                self._advance(min(busy, key=lambda index: self._jobs[index].spent), theme)
            else:
                return

    def stop_threads(self) -> None:
        """The pictures that need none keep what has been done."""
        for index in [i for i in self._jobs if needs_threads(self._scenes[i])]:
            self._jobs.pop(index).subject.close()

    def close(self) -> None:
        while self._jobs:
            self._jobs.popitem()[1].subject.close()

    def _advance(self, index: int, theme: Theme) -> None:
        """By one step. Framing and drawing are the longest, so each is a step of its own."""
        job, own, began = self._jobs[index], self._theme_for(index, theme), time.thread_time()
        if job.is_framed:
            image = new_surface(job.shape.size)
            job.subject.draw(self._canvas, job.area, own)
            self._canvas.finish(image, own)
            self._pictures.keep(self._scenes[index], _colors_of(theme), job.shape, image)
            self._jobs.pop(index).subject.close()
            return
        try:
            job.subject.work()
        except TooFastError:
            job.spent = _PATIENCE
        job.spent += (time.thread_time() - began) * (not job.subject.is_waiting)
        if job.spent >= _PATIENCE or job.subject.is_ready:
            job.subject.frame(self._canvas, job.area, own)
            job.is_framed = True

    def _theme_for(self, index: int, theme: Theme) -> Theme:
        return _tinted(theme, _tints(theme, self._inks)[index])


@functools.lru_cache(maxsize=4)
def _tints(theme: Theme, colors: tuple[str | None, ...]) -> list[Rgb]:
    """For each card, the tint that has waited longest and is unlike its pendulum's colour."""
    waiting, tints = [theme.palette.get(name, theme.accent) for name in _GROUNDS], []
    for name in colors:
        own = theme.palette.get(name or "")
        unlike = (n for n, tint in enumerate(waiting) if not own or math.dist(tint, own) > _UNLIKE)
        waiting.append(waiting.pop(next(unlike, 0)))
        tints.append(waiting[-1])
    return tints


@functools.lru_cache(maxsize=8)
def _colors_of(theme: Theme) -> Hashable:
    """Equal for themes that differ only in the size of their words."""
    return repr(replace(theme, scale=1.0))


@functools.lru_cache(maxsize=16)
def _tinted(theme: Theme, tint: Rgb) -> Theme:
    """With brighter trails that fade later, and lighter fixtures, which would be lost in it."""
    share = 0.2
    if sum(theme.ground) < sum(theme.text):  # on a dark ground, a pale tint would look grey
        red, green, blue = (channel - round(0.7 * min(tint)) for channel in tint)
        tint, share = (red, green, blue), 0.5 * (theme.name != "contrast")
    return replace(
        theme,
        backdrop=None,  # it would make all cards alike
        ground=mixed(theme.ground, tint, share),
        ground_edge=mixed(theme.ground, tint, 0.68 * share),
        line=mixed(theme.line, theme.text, 0.4),
        mount=mixed(theme.mount, theme.text, 0.4),
        exposure=2.2 * theme.exposure,
        fade_power=0.3 * theme.fade_power,
    )
