"""The program's emblem, and the screen shown while kernels compile. Neither needs a kernel."""

import math

import pygame

from render import text
from render.picture import Picture
from render.theme import Theme

_GLIDE_SECONDS = 1.2
_CREEP_SECONDS = 15
"""By then the bar has crept over half of what is left."""


def draw_icon() -> pygame.Surface:
    theme = Theme.load("dark")
    icon = pygame.Surface((128, 128), pygame.SRCALPHA)
    pygame.draw.aacircle(icon, theme.ground, (64, 64), 63)
    joints = [(52, 26), (86, 58), (52, 94)]
    pygame.draw.lines(icon, theme.rod, False, joints, 6)
    pygame.draw.aacircle(icon, theme.rod, joints[0], 6)
    for joint in joints[1:]:
        pygame.draw.aacircle(icon, theme.palette["gold"], joint, 15)
    return icon


class Splash:
    """A title, some sentences, a progress bar, and a bob that swings to show life."""

    def __init__(self, logo: Picture | None = None) -> None:
        """A `logo` takes the place of the bob."""
        self._logo = logo
        self.seconds = self._filled = 0.0

    def update(self, elapsed: float, progress: float) -> None:
        """`progress` moves in a few large jumps. The bar glides, and creeps on between them."""
        self.seconds += elapsed
        goal = 1 - (1 - progress) / (1 + self.seconds / _CREEP_SECONDS)
        self._filled += max(goal - self._filled, 0) * -math.expm1(-elapsed / _GLIDE_SECONDS)

    def draw(self, surface: pygame.Surface, theme: Theme, title: str, *sentences: str) -> None:
        width, height = surface.get_size()
        unit, x, y = min(width, height) / 1080, width / 2, height / 2
        surface.fill(theme.ground)

        if self._logo:
            logo = self._logo.fitted(760 * unit, 260 * unit)
            surface.blit(logo, logo.get_rect(midbottom=(x, y - 70 * unit)))
        else:
            pivot, angle = pygame.Vector2(x, y - 260 * unit), 0.5 * math.sin(3.2 * self.seconds)
            bob = pivot + 170 * unit * pygame.Vector2(math.sin(angle), math.cos(angle))
            pygame.draw.aaline(surface, theme.rod, pivot, bob, max(round(3 * unit), 1))
            pygame.draw.aacircle(surface, theme.rod, pivot, max(5 * unit, 1))
            pygame.draw.aacircle(surface, theme.palette["gold"], bob, max(20 * unit, 2))

        title, size = text.fitted(title, text.points(64 * unit), 0.94 * width)
        text.write(surface, title, size, theme.text, (x, y + 10 * unit), "center")
        bar = pygame.Rect(x - 220 * unit, y + 90 * unit, 440 * unit, max(6 * unit, 2))
        surface.fill(theme.line, bar)
        surface.fill(theme.accent, (bar.x, bar.y, bar.width * self._filled, bar.height))
        size = text.points(24 * unit)
        lines = (line for each in sentences for line in text.wrap(each, size, width - 2 * size))
        for number, line in enumerate(lines):
            place = (x, y + 130 * unit + number * text.line_height(size))
            text.write(surface, line, size, theme.quiet_text, place, "midtop")
