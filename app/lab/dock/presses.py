"""What a mouse or a finger does to the lab's panes."""

from app.input.gesture import Drag, Gesture
from app.lab.dock.dock import Dock
from render.ui.pane import Pane
from render.ui.widgets import Picture, PictureView, Slider
from sim.arrays import Point

_ZOOM_PER_NOTCH = 1.25


def press(dock: Dock, pixel: Point) -> Gesture:
    pane, found = dock.pane_at(pixel), dock.at(pixel)
    assert pane
    closed = dock.close_above(pane)
    if found and isinstance(found.widget, Picture):
        return _PictureDrag(pixel, found.widget.view, dock.style.size / 2)
    key = found.widget.key if found and found.widget.key not in closed else ""
    return _Press(pixel, dock, pane, key)


def turn_wheel(dock: Dock, pixel: Point, notches: float) -> None:
    if not zoom(dock, pixel, _ZOOM_PER_NOTCH**notches) and (pane := dock.pane_at(pixel)):
        pane.scroll(-4 * notches * dock.style.size)


def zoom(dock: Dock, pixel: Point, factor: float) -> bool:
    """Says whether there is a picture there."""
    if (found := dock.at(pixel)) and isinstance(found.widget, Picture):
        found.widget.view.carry(pixel, pixel, factor)
        return True
    return False


class _Press(Gesture):
    """A tap works a control. A drag along a track slides it, and a drag up or down scrolls."""

    def __init__(self, pixel: Point, dock: Dock, pane: Pane, key: str) -> None:
        super().__init__(pixel)
        self._dock, self._pane, self._key = dock, pane, key
        self._start = self._done = pixel
        self._is_scrolling = self._is_sliding = False
        self._position: float | None = None
        self._is_on_track = False
        if (found := dock.find(key)) and isinstance(found.widget, Slider):
            track = found.widget.track(found.place, dock.style)
            self._is_on_track = track.inflate(2 * dock.style.size, dock.style.size).collidepoint(
                pixel
            )

    def update(self, elapsed: float, snapping: bool) -> None:
        across, down = (abs(now - then) for now, then in zip(self.pixel, self._start, strict=True))
        size = self._dock.style.size
        if not (self._is_scrolling or self._is_sliding):
            self._is_sliding = self._is_on_track and across > max(down, size / 6)
            self._is_scrolling = not self._is_sliding and down > size
        if self._is_scrolling:
            self._pane.scroll(self._done[1] - self.pixel[1])
        elif self._is_sliding:
            self._slide()
        self._done = self.pixel

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        if self._is_on_track and not self._is_scrolling:
            self._slide()
        elif not self._is_scrolling:
            self._dock.work(self._key)

    def _slide(self) -> None:
        if (found := self._dock.find(self._key)) and isinstance(found.widget, Slider):
            track = found.widget.track(found.place, self._dock.style)
            position = min(max((self.pixel[0] - track.left) / max(track.width, 1), 0), 1)
            if position != self._position:
                self._position = position
                self._dock.answer(self._key, found.widget.slide(position))


class _PictureDrag(Drag):
    def __init__(self, pixel: Point, view: PictureView, slop: float) -> None:
        super().__init__(pixel)
        self._view, self.slop = view, slop

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        self._view.carry(start, end, zoom)

    def finish(self, elapsed: float, snapping: bool) -> None:
        super().finish(elapsed, snapping)
        if not self.dragged:
            self._view.tap(self.pixel)
