"""Where the builder's handles are, and what a press lands on."""

import math
from functools import cached_property

import numpy as np
import pygame

from app.drafts.draft import Draft, LinkId
from app.screens.builder.knob import Knob
from app.screens.builder.toolbar import Toolbar
from render.world.camera import Camera
from sim.arrays import Floats, Point, as_point

_TURNS = np.exp(1j * np.radians([0, *(s * a for a in range(20, 181, 20) for s in (1, -1))]))
"""Bearings to try for a handle, from the one that it would like to the opposite."""


class Layout:
    """A draft in pixels."""

    def __init__(
        self, draft: Draft, selected: LinkId, camera: Camera, toolbar: Toolbar, words: pygame.FRect
    ) -> None:
        """`words` is where the title and the caption are."""
        self.draft, self.selected, self.camera, self.toolbar = draft, selected, camera, toolbar
        self.unit, self.words = toolbar.unit, words
        self.points = {i: camera.to_pixels(draft.pendulums[i].points) for i in draft.editable}
        self.usual_bobs, self.bobs = {}, {}
        for index in self.points:
            pendulum = draft.pendulums[index]
            link = pendulum.usual_length * camera.scale
            usual = min(max(0.2 * link, min(0.42 * link, 9 * self.unit), 1.0), 44 * self.unit)
            shares = np.array([link.mass for link in pendulum.links]) / pendulum.usual_mass
            self.usual_bobs[index], self.bobs[index] = usual, usual * shares.clip(0.05, 15) ** 0.3

    def bob(self, at: LinkId) -> tuple[Floats, float]:
        return self.points[at.pendulum][at.link + 1], float(self.bobs[at.pendulum][at.link])

    @cached_property
    def handles(self) -> list[Knob]:
        """The selected link's own, and a bud on the end of every pendulum that stands clear."""
        draft, at, radius = self.draft, self.selected, 40 * self.unit
        placed: list[Knob] = []

        def place(name: str, at: LinkId, anchor: Floats, clear: float, bearing: complex) -> None:
            if self.toolbar.rest.collidepoint(as_point(anchor)):  # a zoom may have hidden it
                centre = self._free_place(anchor, clear + 1.6 * radius, bearing, radius, placed)
                placed.append(Knob(name, centre, radius, at, as_point(anchor)))

        tips = [self.points[at.pendulum][-1]]
        for index in filter(draft.can_grow, self._selected_first):
            end, tip = self.points[index][-1], draft.tip_of(index)
            if index == at.pendulum or all(math.dist(end, other) > 5 * radius for other in tips):
                tips.append(end)
                place("bud", tip, *self.bob(tip), self._heading(tip))
        (mass, bob), side = self.bob(at), self._heading(at) * 1j
        side *= -1 if side.real < 0 else 1
        middle = (self.points[at.pendulum][at.link] + mass) / 2
        kind, pivot = draft.link(at).kind, self.points[at.pendulum][0]
        place("weight", at, mass, bob + 0.6 * radius, side)
        others = [k for k in ("rod", "spring", "bar") if k != kind and draft.can_become(at, k)]
        clear = 0.7 * (radius + bob * (kind == "bar"))
        for other, turn in zip(others, (1, -1), strict=False):  # side by side along the link
            along = 1.25 * radius * turn * (len(others) - 1) * self._heading(at)
            offset = -side * (clear + 1.6 * radius) - along
            place(f"to_{other}", at, middle, abs(offset) - 1.6 * radius, offset / abs(offset))
        if kind == "spring":
            place("stiffness", at, middle, 0.7 * radius, side)
        if draft.pendulums[at.pendulum].cart:
            place("to_mount", at, pivot, 1.6 * radius, np.exp(-2.1j))
            place("cart_weight", at, pivot, 1.6 * radius, np.exp(-1.04j))
        elif draft.can_ride(at.pendulum):
            place("to_cart", at, pivot, 1.2 * radius, np.exp(-2.3j))
        return placed

    def knob_at(self, pixel: Point) -> Knob | None:
        """Handles first; then a mass or pivot under the finger, a link, or a mass close by."""
        if not self.toolbar.rest.collidepoint(pixel):
            return None
        if near := [handle for handle in self.handles if handle.holds(pixel)]:
            return min(near, key=lambda handle: math.dist(handle.centre, pixel))
        joints, links = [], []
        for index in self._selected_first:
            points = self.points[index]
            radii = np.append(20 * self.unit, self.bobs[index])
            distances = np.linalg.norm(points - pixel, axis=1)
            point = int(np.argmin(distances - 0.5 * radii))
            name, at = "mass" if point else "pivot", LinkId(index, max(point - 1, 0))
            joint = Knob(name, as_point(points[point]), radii[point], at)
            joints.append((distances[point] - radii[point], joint))
            gaps = _gaps_to_links(np.array([pixel]), points)[0]
            at = LinkId(index, int(np.argmin(gaps)))
            links.append((gaps[at.link], Knob("link", pixel, 0, at)))
        (off_joint, joint), (off_link, link) = (
            min(found, key=lambda pair: pair[0]) for found in (joints, links)
        )
        if off_joint <= 14 * self.unit:
            return joint
        if off_link <= 30 * self.unit:
            return link
        return joint if off_joint <= 36 * self.unit else None

    @property
    def _selected_first(self) -> list[int]:
        return sorted(self.points, key=lambda index: index != self.selected.pendulum)

    def _heading(self, at: LinkId) -> complex:
        angle = self.draft.link(at).angle
        return complex(math.sin(angle), math.cos(angle))

    def _free_place(
        self, anchor: Floats, distance: float, bearing: complex, radius: float, placed: list[Knob]
    ) -> Point:
        """The place about `anchor` that best keeps off handles, words, masses and links."""
        rings = distance + radius * np.array([0, 1.2, 2.4, 4.8])
        offsets = (rings[:, None] * bearing * _TURNS).ravel()
        places = anchor + np.stack([offsets.real, offsets.imag], axis=-1)
        area = self.toolbar.rest.inflate(-0.4 * radius, -0.4 * radius)
        places = places.clip(np.add(area.topleft, radius), np.subtract(area.bottomright, radius))
        cost = np.linalg.norm(places - places[0], axis=1) + np.abs(offsets)
        on_words = places.clip(self.words.topleft, self.words.bottomright)
        cost += 20 * (0.8 * radius - np.linalg.norm(places - on_words, axis=1)).clip(0)
        for other in placed:
            cost += 1e3 * (2.3 * radius - np.linalg.norm(places - other.centre, axis=1)).clip(0)
        for index, points in self.points.items():
            every = len(points) // 40 + 1
            radii = np.append(36 * self.unit, self.bobs[index])[::every]
            gaps = np.linalg.norm(places[:, None] - points[::every], axis=-1) - radii
            cost += 40 * (1.4 * radius - gaps.min(axis=1)).clip(0)
            cost += 10 * (1.5 * radius - _gaps_to_links(places, points[::every]).min(1)).clip(0)
        return as_point(places[np.argmin(cost)])


def _gaps_to_links(places: Floats, points: Floats) -> Floats:
    """Shaped (place, link)."""
    ways, offsets = np.diff(points, axis=0), places[:, None] - points[:-1]
    along = ((offsets * ways).sum(axis=-1) / ((ways**2).sum(axis=-1) + 1e-9)).clip(0, 1)
    gaps: Floats = np.linalg.norm(offsets - along[..., None] * ways, axis=-1)
    return gaps
