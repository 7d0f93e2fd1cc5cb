"""`pendularium record`: the window's picture of a scene or a tour, with no window."""

import contextlib
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

import pygame

from app.capture.dissolve import DISSOLVE_SECONDS, lay_over
from app.capture.poster import write_poster
from app.capture.progress import progress_bar
from app.capture.saving import png_of
from app.capture.video import even, gif, mp4
from app.kiosk.exhibit import Exhibit
from app.kiosk.touring.film import TourFilm
from app.session.film import Film, SceneFilm, for_film
from app.session.scene_view import Setup
from app.system.errors import UserError
from app.system.files import replacing
from app.system.stopping import undisturbed
from app.system.terminal import say
from app.system.write_errors import check_disk, unknown_kind
from assets.catalogue import Catalogue
from render.raster.canvas import new_surface
from render.theme import Theme
from render.ui.kiosk.brand import Brand
from render.ui.kiosk.brand_band import BrandBand
from scenes.scene import Scene
from sim.integrate.step_control import TooFastError

MOST_FRAMES = 2_000_000
_FASTEST_GIF = Fraction(50)
"""Browsers slow down any GIF that asks for more."""

Draw: TypeAlias = Callable[[pygame.Surface], None]


@dataclass(frozen=True)
class RecordOptions:
    seconds: Fraction
    fps: Fraction | None = None
    size: tuple[int, int] | None = None
    long_exposure: bool = False
    has_text: bool = True
    theme: Theme | None = None
    start: Fraction = Fraction(0)
    brand: Brand | None = None
    loops: bool = False
    dpi: int | None = None
    """If it is given, the picture is a poster."""

    @property
    def end(self) -> Fraction:
        return self.start + self.seconds


def record(
    subject: Scene | Exhibit, options: RecordOptions, words: Catalogue, output: Path
) -> None:
    kind = output.suffix.lower()
    if kind not in (".mp4", ".gif", ".png"):
        raise unknown_kind(output, ".mp4, .gif or .png")
    size = options.size or ((640, 360) if kind == ".gif" else (1920, 1080))
    recording = _Recording(subject, options, words, even(size) if kind == ".mp4" else size)
    if kind == ".png":
        _write_picture(recording, output)
    else:
        _write_video(recording, output)


class _Recording:
    def __init__(
        self,
        subject: Scene | Exhibit,
        options: RecordOptions,
        words: Catalogue,
        size: tuple[int, int],
    ) -> None:
        self._subject, self._words, self.options, self.size = subject, words, options, size
        self._theme = options.theme or Theme.load("dark")
        brand = options.brand if options.brand and options.has_text else Brand()
        self._band = BrandBand(
            size, self._theme, words.pick(brand.name), brand.logo, bool(options.dpi)
        )

    def moments(
        self, times: Iterable[Fraction], is_still: bool = False, is_quiet: bool = False
    ) -> Generator[Draw, None, None]:
        """Plays from the start. At each of `times`, it yields a function that draws the picture."""
        film = self._new_film(is_still)

        def draw(surface: pygame.Surface) -> None:
            with undisturbed():  # or the surface could be freed while other threads draw on it
                film.draw(self._band.above(surface))
                self._band.draw(surface)

        try:
            with progress_bar(float(self.options.end), is_quiet) as bar:
                film.begin()
                for then in times:
                    while film.now < then:
                        film.step_towards(then)
                        bar.update(float(film.now) - bar.n)
                    yield draw
        except TooFastError as error:
            raise UserError(f"{film.scene.path}: {error}") from None
        finally:
            film.close()

    def _new_film(self, is_still: bool) -> Film:
        subject, options = self._subject, self.options
        look = (self._theme, self._words, self._band.rest.size)
        if isinstance(subject, Exhibit):
            setup = Setup(is_film=True, is_poster=bool(options.dpi))
            loop = (options.start, options.end) if options.loops else None
            return TourFilm(subject, *look, options.has_text, not is_still, setup, loop)
        scene = for_film(subject, options.has_text)
        exposure = float(options.end) if options.long_exposure else None
        return SceneFilm(scene, *look, exposure, is_poster=bool(options.dpi))


def _write_picture(recording: _Recording, output: Path) -> None:
    options, size = recording.options, recording.size
    if options.dpi:
        check_disk(output, size[0] * size[1] // 10)
    moments = recording.moments([options.end], is_still=True)
    with replacing(output) as draft, contextlib.closing(moments):
        draw = next(moments)
        if options.dpi:
            write_poster(draft, size, options.dpi, draw)
        else:
            draw(surface := new_surface(size))
            draft.write_bytes(png_of(surface))


def _write_video(recording: _Recording, output: Path) -> None:
    options, size, is_gif = recording.options, recording.size, output.suffix.lower() == ".gif"
    fps = options.fps or Fraction(25 if is_gif else 60)
    if is_gif and fps > _FASTEST_GIF:
        fps = _FASTEST_GIF
        say(f"{output}: a GIF plays at most {fps} frames a second; using that")
    count = max(round(options.seconds * fps), 1)
    if count > MOST_FRAMES:
        raise UserError(
            f"{output}: {count:,} frames; use fewer --seconds, for at most {MOST_FRAMES:,}"
        )
    check_disk(output, count * size[0] * size[1] // (20 if is_gif else 1000))
    encoder = gif if is_gif else partial(mp4, loop_frames=count * options.loops)
    with (
        replacing(output) as draft,
        encoder(draft, size, fps) as add,
        contextlib.closing(_frames(recording, count, fps)) as frames,
    ):
        for frame in frames:
            add(frame)


def _frames(
    recording: _Recording, count: int, fps: Fraction
) -> Generator[pygame.Surface, None, None]:
    """One surface, drawn again for each frame.

    A loop ends by dissolving into the moments just before its start, which a second film plays.
    So its last frame is the one that would have come before its first.
    """
    start, surface = recording.options.start, new_surface(recording.size)
    closing = min(round(DISSOLVE_SECONDS * fps), count // 2) if recording.options.loops else 0
    before = [max(start + frame / fps, Fraction(0)) for frame in range(-closing, 0)]
    # Both films take the same steps up to the start, so that their cameras agree.
    times = chain(before, (start + frame / fps for frame in range(count)))
    with (
        contextlib.closing(recording.moments(times)) as moments,
        contextlib.closing(recording.moments(before, is_quiet=True)) as lead_in,
    ):
        over = new_surface(recording.size if closing else (1, 1))
        for past, draw in enumerate(islice(moments, closing, None), closing + 1 - count):
            draw(surface)
            if past > 0:
                next(lead_in)(over)
                lay_over(surface, over, Fraction(past, closing))
            yield surface
