"""A video of live play. The window only copies frames; a thread fits and encodes them."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pygame

from app.capture.video import even, mp4
from app.system.errors import UserError
from app.system.files import write_new
from render.raster.canvas import new_surface

FPS = 30
LONGEST_SECONDS = 600
_MOST_PIXELS = 1920 * 1080
_BACKLOG_PIXELS, _LEAST_BACKLOG, _MOST_BACKLOG = 10 * _MOST_PIXELS, 3, 10


class Clip:
    """It keeps the window's time: if the encoder falls behind, a frame is shown for longer."""

    def __init__(self, folder: Path, name: str, size: tuple[int, int]) -> None:
        shrink = min((_MOST_PIXELS / (size[0] * size[1])) ** 0.5, 1)
        self._size = even((round(size[0] * shrink), round(size[1] * shrink)))
        self.seconds, self.is_recording = 0.0, True
        self.frames = self.repeated = 0
        self._spare: list[pygame.Surface] = []
        self._made = 0
        self._waiting: queue.SimpleQueue[tuple[pygame.Surface, int] | None] = queue.SimpleQueue()
        writer = ThreadPoolExecutor(1)
        self.outcome: Future[Path] = writer.submit(write_new, folder, name, ".mp4", self._encode)
        writer.shutdown(wait=False)

    def add(self, surface: pygame.Surface) -> None:
        """Takes the picture if one is due at `seconds`."""
        due = int(self.seconds * FPS + 0.25) + 1 - self.frames
        backlog = _BACKLOG_PIXELS // (surface.width * surface.height)
        is_full = self._made >= min(max(backlog, _LEAST_BACKLOG), _MOST_BACKLOG)
        if due <= 0 or not self.is_recording or (is_full and not self._spare):
            return
        if not self._spare:  # one at a time, since making them all would cost frames
            self._spare.append(new_surface(surface.size))
            self._made += 1
        if (frame := self._spare.pop()).size != surface.size:
            frame = new_surface(surface.size)
        frame.blit(surface, (0, 0))
        self.frames, self.repeated = self.frames + due, self.repeated + due - 1
        self._waiting.put((frame, due))

    def stop(self) -> None:
        self.is_recording = False
        self._waiting.put(None)

    def _encode(self, draft: Path) -> None:
        fitted = new_surface(self._size)
        with mp4(draft, self._size, Fraction(FPS), is_live=True) as add:
            while waiting := self._waiting.get():
                frame, count = waiting
                picture = frame if frame.size == self._size else _fit(frame, fitted)
                for _ in range(count):
                    add(picture)
                self._spare.append(frame)
            if not self.frames:
                raise UserError("the clip ended before its first frame")


def _fit(frame: pygame.Surface, into: pygame.Surface) -> pygame.Surface:
    """pygame lets the window's thread run while it scales."""
    place = frame.get_rect().fit(into.get_rect())
    if even(frame.size) == into.size:
        into.blit(frame, (0, 0))
    else:
        if place.size != into.size:
            into.fill(0)
        pygame.transform.smoothscale(frame, place.size, into.subsurface(place))
    return into
