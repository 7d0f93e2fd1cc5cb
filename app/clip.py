"""A video of live play. The window only copies frames; a thread feeds them to the encoder."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pygame

from app.files import unused_path
from app.video import even, video
from render.canvas import new_surface

FPS = 30
LONGEST_SECONDS = 600
_MOST_PIXELS = 1920 * 1080
_BACKLOG = 10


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
        self.outcome: Future[Path] = writer.submit(self._write, folder, name)
        writer.shutdown(wait=False)

    def add(self, surface: pygame.Surface) -> None:
        """Takes the picture if one is due at `seconds`."""
        due = int(self.seconds * FPS + 0.25) + 1 - self.frames
        if due <= 0 or not self.is_recording or (not self._spare and self._made == _BACKLOG):
            return
        if not self._spare:  # one at a time, since making them all would cost frames
            self._spare.append(new_surface(self._size))
            self._made += 1
        frame = self._spare.pop()
        if even(surface.size) == self._size:
            frame.blit(surface, (0, 0))
        else:
            frame.fill(0)
            place = surface.get_rect().fit(frame.get_rect())
            pygame.transform.scale(surface, place.size, frame.subsurface(place))
        self.frames, self.repeated = self.frames + due, self.repeated + due - 1
        self._waiting.put((frame, due))

    def stop(self) -> None:
        self.is_recording = False
        self._waiting.put(None)

    def _write(self, folder: Path, name: str) -> Path:
        path = unused_path(folder, name, ".mp4")
        with video(path, self._size, Fraction(FPS), is_live=True) as add:
            while waiting := self._waiting.get():
                for _ in range(waiting[1]):
                    add(waiting[0])
                self._spare.append(waiting[0])
        return path
