"""The builder's picture: the draft, its handles and the buttons."""

import math
from collections.abc import Collection

import numpy as np
import pygame

from app.drafts import formulas
from app.drafts.editor import Editor
from app.input.actions import Action
from app.screens.builder.gestures import KnobDrag, KnobPress, MoveMass, MovePivot, Slide
from app.screens.builder.layout import Knob, Layout
from assets.catalogue import Catalogue
from render.raster.canvas import Canvas
from render.theme import Rgb, Theme, from_linear
from render.ui.hud import Tag
from render.ui.icons import draw_button
from render.world import cues, handles
from render.world.figures import draw_figures, sizes_of
from render.world.painter import Sizes
from sim.arrays import Point, as_point
from sim.core.figure import Figure
from sim.core.skeleton import BRACKET, Bodies, Carts, Part, Rods, Skeleton, in_series


class BuilderView:
    """One frame."""

    def __init__(
        self, editor: Editor, layout: Layout, press: KnobPress | None, theme: Theme
    ) -> None:
        self._editor, self._layout, self._press, self._theme = editor, layout, press, theme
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
        draw_figures(canvas, layout.camera, theme, figures, self._colors, sizes, picture)
        cues.draw_hover(canvas, theme, *layout.bob(layout.selected), unit, press is not None)
        for knob in [] if press else [*self._handles, *layout.toolbar.buttons]:
            if knob.name == inviting:
                centre = np.array(knob.centre)
                cues.draw_invitation(canvas, theme, centre, knob.radius, unit, seconds)

    def draw_knobs(
        self, surface: pygame.Surface, hovered: Knob | None, beyond: Collection[str]
    ) -> None:
        theme, press, undo_stack = self._theme, self._press, self._editor.undo_stack
        lit = press.knob if press else hovered
        for handle in self._handles:
            self._draw_knob(surface, handle, handle.centre, handle == lit)
        if isinstance(press, Slide):
            self._draw_knob(surface, press.knob, press.thumb, True)
        usable = {
            "undo": bool(undo_stack.past) or Action.UNDO in beyond,
            "redo": bool(undo_stack.future) or Action.REDO in beyond,
            "add": self._draft.can_add_pendulum,
            "bin": self._draft.can_remove(self._layout.selected),
        }
        for button in self._layout.toolbar.buttons:
            if not usable.get(button.name, True):
                inks = (theme.panel, theme.line, theme.quiet_text)
                draw_button(surface, button.name, button.centre, button.radius, inks, 0.4)
            elif button.name == "bin" and isinstance(press, MoveMass) and press.is_over_bin:
                inks = (theme.tension, theme.tension, theme.ground)
                draw_button(surface, "bin", button.centre, 1.25 * button.radius, inks)
            else:
                self._draw_knob(surface, button, button.centre, button == lit)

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

    def _draw_knob(self, surface: pygame.Surface, knob: Knob, centre: Point, lit: bool) -> None:
        theme = self._theme
        inks: tuple[Rgb, Rgb, Rgb] = (theme.panel, theme.line, theme.text)
        if knob.name == "play":
            inks = (theme.accent, theme.accent, theme.ground)
        elif knob.name == "bud":
            own = from_linear(self._colors[knob.at.pendulum][0])
            inks = (theme.panel, own, own)
        elif lit:
            inks = (theme.panel, theme.accent, theme.accent)
        draw_button(surface, knob.name, centre, knob.radius * (1.08 if lit else 1), inks)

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
