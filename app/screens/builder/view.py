"""The builder's picture: the draft, its handles and the buttons."""

import math
from collections.abc import Collection

import numpy as np
import pygame

from app.drafts import formulas
from app.drafts.draft import LinkId
from app.screens.builder.buttons import ToolbarView, draw_handle
from app.screens.builder.gestures import KnobDrag, KnobPress, MoveMass, MovePivot, Slide
from app.screens.builder.knob import Knob
from app.screens.builder.layout import Layout
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Rgb, ScenePictures, Theme, from_linear
from render.ui.hud import Tag
from render.world import cues, handles
from render.world.figures import draw_figures, sizes_of, with_faces
from render.world.painter import Sizes
from sim.arrays import as_point
from sim.core.figure import Figure
from sim.core.skeleton import BRACKET, Bodies, Carts, Part, Rods, Skeleton, in_series


class BuilderView:
    """One frame."""

    def __init__(self, layout: Layout, press: KnobPress | None, theme: Theme) -> None:
        self._layout, self._press, self._theme = layout, press, theme
        self._draft, self._unit = layout.draft, layout.unit
        self._colors = [
            theme.colors(pendulum.origin.color, index, 1)
            for index, pendulum in enumerate(self._draft.pendulums)
        ]
        is_busy = isinstance(press, Slide) or (isinstance(press, KnobDrag) and press.dragged)
        self._handles = [] if is_busy else layout.handles

    def add_marks(self, canvas: Canvas, picture: float, inviting: str, seconds: float) -> None:
        """`inviting` names the knobs that pulse."""
        layout, theme, unit, press = self._layout, self._theme, self._unit, self._press
        handles.draw_grid(canvas, theme, layout.camera, layout.toolbar.rest, unit)
        for handle in self._handles:
            handles.draw_stalk(canvas, theme, handle.anchor, handle.centre, unit)
        if isinstance(press, Slide):
            handles.draw_track(canvas, theme, press.thumb[0], press.top, press.bottom, unit)
        if inviting == "bud" and not press:
            self._add_pull_hint(canvas, seconds)
        handles.draw_pivot_arrows(canvas, theme, layout.points[layout.selected.pendulum][0], unit)
        figures, sizes = [], []
        for index, pendulum in enumerate(self._draft.pendulums):
            if pendulum.links:
                figure, size = self._figure(index, picture)
                self._add_springs(canvas, index)
            else:
                figure = pendulum.origin.model.figure(pendulum.origin.model.start()[None])
                (size,) = sizes_of([figure], layout.camera, picture)
            figures.append(figure)
            sizes.append(size)
        pictures = theme.scene_pictures.get(self._draft.origin.name, ScenePictures())
        canvas.backdrop(pictures.backdrop or theme.backdrop)
        sizes = with_faces(sizes, figures, layout.camera, pictures.weights)
        draw_figures(canvas, layout.camera, theme, figures, self._colors, sizes, picture)
        cues.draw_hover(canvas, theme, *layout.bob(layout.selected), unit, press is not None)
        for knob in [] if press else self._handles:
            if knob.name == inviting:
                centre = np.array(knob.centre)
                cues.draw_invitation(canvas, theme, centre, knob.radius, unit, seconds)

    def draw_knobs(
        self,
        surface: pygame.Surface,
        hovered: Knob | None,
        unusable: Collection[str],
        play: str,
        pulse: float,
    ) -> None:
        """See `ToolbarView.draw`."""
        theme, press, toolbar = self._theme, self._press, self._layout.toolbar
        lit = press.knob if press else hovered
        for knob in self._handles:
            draw_handle(surface, theme, knob, knob.centre, self._color_of(knob.at), knob == lit)
        if isinstance(press, Slide):
            draw_handle(
                surface, theme, press.knob, press.thumb, self._color_of(press.knob.at), True
            )
        view = ToolbarView(surface, theme, toolbar, self._color_of(self._layout.selected))
        view.draw(lit, unusable, play, pulse)
        is_binning = isinstance(press, MoveMass) and press.is_over_bin
        if press and is_binning and (button := toolbar.button_at(press.pixel)):
            view.draw_open_bin(button)

    def readouts(self, words: Catalogue) -> list[Tag]:
        """The value being dragged, clear of the finger."""
        press, at, unit = self._press, self._layout.selected, self._unit
        link, (mass, _) = self._draft.link(at), self._layout.bob(at)
        if isinstance(press, Slide):
            x, y = press.thumb
            place = (x + math.copysign(125 * unit, x - press.knob.anchor[0]), y)
            masses = {"weight": link.mass, "cart_weight": self._draft.pendulums[at.pendulum].cart}
            if kilograms := masses.get(press.knob.name):
                return [Tag(words("unit.kilograms", value=f"{kilograms:g}"), place)]
            return [Tag(words("unit.stiffness", value=f"{link.stiffness:g}"), place)]
        if not (isinstance(press, KnobDrag) and press.dragged) or isinstance(press, MovePivot):
            return []
        side = np.array([math.cos(link.angle), -math.sin(link.angle)])
        side *= np.array([85, 55]) * (unit if side[1] < 0 else -unit)
        middle = (self._layout.points[at.pendulum][at.link] + mass) / 2
        return [Tag(words("unit.metres", value=f"{link.length:.3g}"), as_point(middle + side))]

    def _color_of(self, at: LinkId) -> Rgb:
        return from_linear(self._colors[at.pendulum][0])

    def _figure(self, index: int, picture: float) -> tuple[Figure, Sizes]:
        """All but its springs."""
        pendulum, usual = self._draft.pendulums[index], self._layout.usual_bobs[index]
        links, bobs = pendulum.links, self._layout.bobs[index]
        pairs, kinds = in_series(len(links)), np.array([link.kind for link in links])
        is_bar = kinds == "bar"
        # A bar is as wide as its bob would be large, so that it grows under the weight handle.
        centres = np.array([link.bar.centre for link in links if link.bar])
        bars = Bodies(pairs[is_bar], centres, bobs[is_bar] ** 3)
        parts = (self._mount(index), Rods(pairs[kinds == "rod"]), bars)
        skeleton = Skeleton(np.array([link.mass for link in links]), self._draft.size, parts)
        largest = 0.85 * float(bobs[is_bar].max()) if is_bar.any() else usual
        sizes = Sizes(bobs * ~is_bar, max(0.15 * usual, self._unit), largest, picture=picture)
        return Figure(skeleton, pendulum.points[None]), sizes

    def _mount(self, index: int) -> Part:
        """A cart grows a little with its mass."""
        pendulum = self._draft.pendulums[index]
        if not pendulum.cart:
            return BRACKET
        radius = (
            formulas.CART * pendulum.usual_length * (pendulum.cart / pendulum.usual_mass) ** 0.15
        )
        return Carts(BRACKET.joints, np.array([1.4 * radius]), np.array([[1.0, 0.0]]))

    def _add_pull_hint(self, canvas: Canvas, seconds: float) -> None:
        if bud := next((handle for handle in self._handles if handle.name == "bud"), None):
            index, places = bud.at.pendulum, np.array([bud.anchor, bud.centre])
            bob, color = self._layout.usual_bobs[index], self._colors[index][0]
            handles.draw_pull_hint(canvas, self._theme, places, bob, color, self._unit, seconds)

    def _add_springs(self, canvas: Canvas, index: int) -> None:
        pendulum, points = self._draft.pendulums[index], self._layout.points[index]
        springs = [i for i, link in enumerate(pendulum.links) if link.stiffness]
        if springs:
            stiffness, strain = np.array(
                [(pendulum.links[i].stiffness, pendulum.links[i].strain) for i in springs]
            ).T
            ends = points[:-1][springs], points[1:][springs]
            firmness, bob = stiffness / pendulum.firmness[springs], self._layout.usual_bobs[index]
            handles.draw_springs(canvas, self._theme, *ends, strain, firmness, bob)
