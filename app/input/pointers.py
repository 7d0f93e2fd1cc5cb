"""The mouse and the fingers, and the gesture that each is making."""

from collections.abc import Hashable

from app.input.gesture import Drag, Gesture
from sim.arrays import Point

MOUSE = "mouse"
MOST_FINGERS = 10
_YIELDS_AFTER, _LOST_AFTER = 3.0, 30.0
"""Seconds without moving, after which a finger gives way to another, and is taken for lost."""


class Pointers:
    def __init__(self) -> None:
        self.pixel: Point | None = None
        """The mouse's, while it is in the window."""
        self.snapping = False
        self.gestures: dict[Hashable, Gesture] = {}
        """Each is stored under the mouse or the finger that is making it."""
        self._elapsed = 0.0

    @property
    def gesture(self) -> Gesture | None:
        """The mouse's."""
        return self.gestures.get(MOUSE)

    @property
    def holding(self) -> list[Gesture]:
        return [gesture for gesture in self.gestures.values() if gesture.holds]

    def make_room(self) -> bool:
        """For one more finger, if need be at the cost of one that has stopped moving."""
        if len(self.gestures.keys() - {MOUSE}) >= MOST_FINGERS:
            stillest = max(self.gestures, key=lambda who: self.gestures[who].still_for)
            if self.gestures[stillest].still_for < _YIELDS_AFTER:
                return False
            self.cancel(stillest)
        return True

    def move(self, pixel: Point, who: Hashable = MOUSE) -> None:
        if who == MOUSE:
            self.pixel = pixel
        if gesture := self.gestures.get(who):
            gesture.move(pixel)

    def begin(self, gesture: Gesture, who: Hashable = MOUSE) -> None:
        self.cancel(who)
        self.gestures[who] = gesture

    def lift(self, who: Hashable = MOUSE, clicks: int = 1) -> None:
        self.drop_outdated()
        self._share_drags()
        if gesture := self.gestures.pop(who, None):
            gesture.clicks = clicks
            gesture.finish(self._elapsed, self.snapping)

    def cancel(self, *whose: Hashable) -> None:
        """Everybody's, unless some are named."""
        for who in whose or list(self.gestures):
            if gesture := self.gestures.pop(who, None):
                gesture.cancel()

    def update(self, elapsed: float, picture: float) -> None:
        """`picture` is the window's shorter side."""
        self._elapsed = elapsed
        self.drop_outdated()
        self._share_drags()
        for who, gesture in list(self.gestures.items()):
            gesture.age(elapsed, 0.01 * picture)
            if who != MOUSE and gesture.still_for > _LOST_AFTER:
                self.cancel(who)
            else:
                gesture.update(elapsed, self.snapping)
                self.drop_outdated()

    def drop_outdated(self) -> None:
        """Another finger's slider may have changed what this one holds."""
        for who in [who for who, gesture in self.gestures.items() if gesture.is_outdated]:
            self.cancel(who)

    def _share_drags(self) -> None:
        """Two drags on one thing are a pinch. The view keeps still while anything is held."""
        drags = [gesture for gesture in self.gestures.values() if isinstance(gesture, Drag)]
        for kind in {type(drag) for drag in drags}:
            same = [drag for drag in drags if type(drag) is kind]
            is_barred = kind.yields_to_holds and bool(self.holding)
            if len(same) > 1 and not is_barred:
                same[0].pinch_with(same[1])
            if len(same) > 1 or is_barred:
                for drag in same:
                    drag.skip()
