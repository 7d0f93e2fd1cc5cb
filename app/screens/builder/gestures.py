"""What a press in the builder does until it lifts. Each edit is one step of undo."""

import math
from abc import abstractmethod
from collections.abc import Callable

import numpy as np

from app.drafts.draft import Draft, LinkId
from app.drafts.editor import Editor
from app.input.gesture import SNAP, Drag, Gesture
from app.screens.builder.knob import Knob
from app.screens.builder.layout import Layout
from sim.arrays import Point, as_point, direction

_SLOP, _TRACK = 12, 380
"""In units: how far a tapping finger may slip, and the length of a handle's track."""


class MoveView(Drag):
    """A press on empty space. Two together pinch."""

    def __init__(self, pixel: Point, carry: Callable[[Point, Point, float], None]) -> None:
        super().__init__(pixel)
        self._carry = carry

    def carry(self, start: Point, end: Point, zoom: float) -> None:
        self._carry(start, end, zoom)


class KnobPress(Gesture):
    """On nothing, it does nothing."""

    def __init__(self, pixel: Point, knob: Knob | None = None) -> None:
        super().__init__(pixel)
        self.knob, self.is_over = knob, False

    def update(self, elapsed: float, snapping: bool) -> None:
        pass

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.is_over = True

    def cancel(self) -> None:
        self.is_over = True


class ButtonPress(KnobPress):
    def __init__(self, pixel: Point, knob: Knob, act: Callable[[], None]) -> None:
        super().__init__(pixel, knob)
        self._act = act

    def finish(self, elapsed: float, snapping: bool) -> None:
        super().finish(elapsed, snapping)
        if self.knob and self.knob.holds(self.pixel):
            self._act()


class KnobDrag(KnobPress):
    knob: Knob

    def __init__(self, pixel: Point, knob: Knob, editor: Editor, layout: Layout) -> None:
        super().__init__(pixel, knob)
        self._editor, self._layout, self._before = editor, layout, editor.draft
        self._done: tuple[Point, bool] | None = None
        if knob.name != "pivot" or editor.selected.pendulum != knob.at.pendulum:
            editor.select(knob.at)

    def move(self, pixel: Point) -> None:
        self.pixel = pixel
        self.dragged |= math.dist(pixel, self._pressed_at) >= _SLOP * self._layout.unit

    def update(self, elapsed: float, snapping: bool) -> None:
        if self.dragged and (self.pixel, snapping) != self._done:
            self._done = (self.pixel, snapping)
            self._editor.draft = self._dragged(SNAP if snapping else 0.0)

    def finish(self, elapsed: float, snapping: bool) -> None:
        self.update(elapsed, snapping)
        self._editor.commit(self._dropped() if self.dragged else self._tapped())
        super().finish(elapsed, snapping)

    def cancel(self) -> None:
        self._editor.revert()
        super().cancel()

    @abstractmethod
    def _dragged(self, snap: float) -> Draft: ...

    def _dropped(self) -> Draft:
        return self._editor.draft

    def _tapped(self) -> Draft:
        return self._before

    def _carried(self, start: Point) -> Point:
        """In metres, where the drag has taken the pixel `start`, which stays on screen."""
        area = self._layout.toolbar.rest.inflate(-40 * self._layout.unit, -40 * self._layout.unit)
        pixel = np.add(start, self.pixel) - self._pressed_at
        return self._layout.camera.to_metres(as_point(pixel.clip(area.topleft, area.bottomright)))


class MoveMass(KnobDrag):
    """By the mass or by its link. A tap on the link switches it."""

    @property
    def is_over_bin(self) -> bool:
        button = self._layout.toolbar.button_at(self.pixel)
        return bool(button and button.name == "bin" and self._before.can_remove(self.knob.at))

    def _dragged(self, snap: float) -> Draft:
        start = as_point(self._layout.bob(self.knob.at)[0])
        return self._before.moved(self.knob.at, self._carried(start), snap)

    def _dropped(self) -> Draft:
        return self._before.without(self.knob.at) if self.is_over_bin else self._editor.draft

    def _tapped(self) -> Draft:
        if self.knob.name == "mass":
            return self._before
        return self._before.switched(self.knob.at, self.knob.name.partition("to_")[2])


class MovePivot(KnobDrag):
    """By the pivot, or by its handle. A tap on the handle puts it on a cart, or takes it off."""

    def _dragged(self, snap: float) -> Draft:
        start = as_point(self._layout.points[self.knob.at.pendulum][0])
        return self._before.hung_from(self.knob.at.pendulum, self._carried(start))

    def _tapped(self) -> Draft:
        is_handle = self.knob.name != "pivot"
        return self._before.remounted(self.knob.at.pendulum) if is_handle else self._before


class Pull(KnobDrag):
    """A new mass from the bud. A tap adds one too."""

    def _dragged(self, snap: float) -> Draft:
        target = self._carried(self.knob.centre)
        grown = self._grown(target)
        return grown.moved(self._editor.selected, target, snap) if snap else grown

    def _tapped(self) -> Draft:
        pendulum = self._before.pendulums[self.knob.at.pendulum]
        way = direction(
            np.array(pendulum.links[-1].angle - 0.6 * np.sign(pendulum.links[-1].angle))
        )
        return self._grown(as_point(pendulum.points[-1] + 0.8 * pendulum.usual_length * way))

    def _grown(self, target: Point) -> Draft:
        editor, pendulum = self._editor, self.knob.at.pendulum
        editor.draft, editor.has_grown = self._before.grown(pendulum, target), True
        editor.select(editor.draft.tip_of(pendulum))
        return editor.draft


class Slide(KnobDrag):
    """Mass or stiffness, on a logarithmic track through the handle. Up is more."""

    def __init__(self, pixel: Point, knob: Knob, editor: Editor, layout: Layout) -> None:
        super().__init__(pixel, knob, editor, layout)
        draft, link = editor.draft, editor.draft.link(knob.at)
        self._set: Callable[[LinkId, float], Draft]
        if knob.name == "weight":
            value, (least, most), self._set = link.mass, draft.mass_range(knob.at), draft.weighed
        elif knob.name == "cart_weight":
            value, self._set = (
                draft.pendulums[knob.at.pendulum].cart or 1.0,
                draft.with_cart_weighed,
            )
            least, most = draft.cart_range(knob.at)
        else:
            value, (least, most) = link.stiffness or 1.0, draft.stiffness_range(knob.at)
            self._set = draft.stiffened
        self._logs = np.log([most, value, least])
        share = math.log(most / value) / math.log(most / least)
        y, length, area = knob.centre[1], _TRACK * layout.unit, layout.toolbar.rest
        self.top = min(max(y - share * length, area.top + knob.radius / 2), y - 1)
        self.bottom = max(min(y + (1 - share) * length, area.bottom - knob.radius / 2), y + 1)

    @property
    def thumb(self) -> Point:
        x, y = self.knob.centre
        return x, min(max(y + self.pixel[1] - self._pressed_at[1], self.top), self.bottom)

    def _dragged(self, snap: float) -> Draft:
        heights = [self.top, self.knob.centre[1], self.bottom]
        return self._set(self.knob.at, math.exp(np.interp(self.thumb[1], heights, self._logs)))


DRAGS: dict[str, type[KnobDrag]] = {
    "mass": MoveMass,
    "link": MoveMass,
    "to_rod": MoveMass,
    "to_spring": MoveMass,
    "to_bar": MoveMass,
    "pivot": MovePivot,
    "to_cart": MovePivot,
    "to_mount": MovePivot,
    "cart_weight": Slide,
    "bud": Pull,
    "weight": Slide,
    "stiffness": Slide,
}
"""The gesture that each kind of knob begins."""
