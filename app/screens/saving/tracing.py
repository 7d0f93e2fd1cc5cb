"""Draws a scene's pendulums for paper, with the code that draws them in the window."""

import numpy as np
import pygame

from app.live.scene import LiveScene
from app.session.scene_view import SceneView
from render.paper.apparatus import Apparatus, Tracing, paper_theme
from render.ui.spacing import Spacing
from render.world.camera import Camera
from render.world.figures import draw_figures
from render.world.painter import Sizes
from scenes.scene import Scene
from sim.arrays import Floats
from sim.core.figure import Bounds

_LABEL = 19
"""In units of the interface."""
_STAGE = pygame.Rect(0, 0, 1080, 1080)


def apparatus_in(view: SceneView) -> Apparatus:
    """As it is now, with the lab's overlays."""
    canvas, camera, context = Tracing(), view.framing.camera, view.lab.context
    sizes = _trace(canvas, view.live, camera, view.area)
    theme, context.theme = context.theme, paper_theme()
    try:
        labels = view.lab.overlays.draw(canvas, camera, sizes[context.index], view.unit)
    finally:
        context.theme = theme
    # On paper a tag is written as a symbol is.
    labels.symbols += [(tag.words, np.array(tag.place)) for tag in labels.tags]
    spacing, size = Spacing(view.area.inflate(view.area.size), labels.covered), _LABEL * view.unit
    written = [(words, box.center) for words, box, _ in labels.spaced(spacing, round(1.1 * size))]
    weights = [camera.to_pixels(figure.points).reshape(-1, 2) for figure in view.live.figures()]
    within = _around(view.area, np.vstack([*weights, *(place for _, place in written)]))
    return Apparatus(canvas.solid_marks(), within, written, size)


def apparatus_at_start(scene: Scene) -> Apparatus:
    """Of a flat scene that is not running."""
    canvas, live = Tracing(), LiveScene(scene)
    camera = Camera.fitting(Bounds.around(live.outline()), pygame.FRect(_STAGE))
    _trace(canvas, live, camera, _STAGE)
    return Apparatus(canvas.solid_marks(), _STAGE.inflate(200, 200))


def _trace(canvas: Tracing, live: LiveScene, camera: Camera, area: pygame.Rect) -> list[Sizes]:
    theme, picture = paper_theme(), min(area.size)
    figures, sizes = live.figures_and_sizes(camera, picture)
    floor = live.space.floor if live.space else None
    draw_figures(canvas, camera, theme, figures, live.colors(theme), sizes, picture, floor)
    return sizes


def _around(area: pygame.Rect, pixels: Floats) -> pygame.Rect:
    """Grown for any weight or arrow that has just left the view."""
    limit, margin = area.inflate(area.size), min(area.size) // 8
    near = np.nan_to_num(pixels).clip(limit.topleft, limit.bottomright)
    return area.union(pygame.Rect(near.min(axis=0), np.ptp(near, axis=0)).inflate(margin, margin))
