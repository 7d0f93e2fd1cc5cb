import io

import numpy as np
import pygame

from render.paper.apparatus import Apparatus, Tracing, picture_of

RED, GREEN, BLUE = np.eye(3)


def test_marks_keep_their_places_and_order_and_glows_are_left_out():
    canvas = Tracing()
    canvas.glows(np.array([0.0, 0]), 900, GREEN, 5)
    canvas.discs(np.array([np.nan, 0]), 5, GREEN)
    canvas.discs(np.array([0.0, 0, 1.0]), 20, RED)
    canvas.strokes(np.array([0.0, 0, 0.9]), np.array([0.0, 1e9, 0.9]), 5, BLUE)
    canvas.rings(np.array([0.0, 100]), 18, 4, GREEN)
    within = pygame.Rect(-500, -500, 1000, 700)
    image = pygame.image.load(
        io.BytesIO(picture_of(Apparatus(canvas.solid_marks(), within), "png"))
    )
    margin = 36
    scale = (image.height - 2 * margin) / 221

    def color_at(x, y):
        return image.get_at((round(image.width / 2 + scale * x), round(margin + scale * (y + 21))))

    places = [(0, 10), (0, 195), (18, 100), (10, 100), (15, 50)]
    assert [tuple(color_at(*place))[:3] for place in places] == [
        *((255, 0, 0), (0, 0, 255), (0, 255, 0)),
        *[(255, 255, 255)] * 2,
    ]
