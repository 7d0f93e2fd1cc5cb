"""Helps the steered hand in the builder, where a press that is near a handle should take it."""

import math
from collections.abc import Callable

from app.input.steering.guide import Guide, Launch
from app.screens.builder.layout import Layout
from sim.arrays import Point, as_point

_REACH = 130
"""In units."""


class BuilderGuide(Guide):
    def __init__(self, layout: Callable[[], Layout]) -> None:
        self._layout = layout

    def snap(self, pixel: Point) -> Point:
        layout = self._layout()
        if not layout.toolbar.area.collidepoint(pixel) or layout.knob_at(pixel):
            return pixel
        if button := layout.toolbar.button_at(pixel):
            return button.centre
        places = [knob.centre for knob in (*layout.toolbar.buttons, *layout.handles)]
        joints = (as_point(point) for points in layout.points.values() for point in points)
        places += filter(layout.toolbar.rest.collidepoint, joints)
        nearest = min(places, key=lambda place: math.dist(place, pixel))
        return nearest if math.dist(nearest, pixel) <= _REACH * layout.unit else pixel

    def launch(self, pixel: Point) -> Launch | None:
        return None
