"""What the two balancing games share: a cart on a rail."""

import numpy as np

from app.game.round import Pen
from app.game.steering import Steering
from render.theme import linear
from render.world import props
from render.world.parts.wheels import draw_carts
from sim.arrays import Floats
from sim.core.figure import Bounds

_CART = 0.11
"""Half its length, over the pendulum's."""


class OnCart(Steering):
    @property
    def cart(self) -> Floats:
        """Its place from the middle of the rail, its velocity and its acceleration."""
        motion = self.pendulum.mount.at(self.pendulum.tick)[::2]
        motion[0] += self.model.pivot[0] - self.travel[:, 0].mean()
        return motion

    def _on_rail(self, place: float) -> Floats:
        """The inverse of `cart`."""
        return np.array([self.travel[:, 0].mean() + place, self.model.pivot[1]])

    def _extent(self) -> Bounds:
        reach, hangs = self.model.skeleton.reach, self.model.motion(self.model.start())[-1, 1]
        below = 1 if hangs < self.model.pivot[1] else 0.3
        return Bounds.around(self.travel + reach * np.array([[-0.2, -below], [0.2, 1]])).padded(
            0.08 * reach
        )

    def _draw_cart(self, pen: Pen) -> None:
        canvas, camera, theme = pen.canvas, pen.camera, pen.theme
        half = _CART * self.model.skeleton.reach
        ends = self.travel + half * np.array([[-1.1, -0.78], [1.1, -0.78]])
        props.draw_rail(canvas, theme, camera.to_pixels(ends), half * camera.scale)
        place, color = self.drawn_points[None, :1], linear(theme.palette["blue"])
        draw_carts(canvas, camera, theme, place, np.array([half]), np.array([[1.0, 0]]), color)
