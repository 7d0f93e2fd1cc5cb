"""The program's emblem, and the screen shown while kernels compile. Neither needs a kernel."""

import math

import pygame

from render import text
from render.theme import Theme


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


def draw_splash(
    surface: pygame.Surface, theme: Theme, words: tuple[str, str], done: float, seconds: float
) -> None:
    """A name, a sentence, a bar that is `done` full, and a bob that swings to show life."""
    width, height = surface.get_size()
    unit, x, y = min(width, height) / 1080, width / 2, height / 2
    surface.fill(theme.ground)

    pivot, angle = pygame.Vector2(x, y - 260 * unit), 0.5 * math.sin(3.2 * seconds)
    bob = pivot + 170 * unit * pygame.Vector2(math.sin(angle), math.cos(angle))
    pygame.draw.aaline(surface, theme.rod, pivot, bob)
    pygame.draw.aacircle(surface, theme.rod, pivot, max(5 * unit, 1))
    pygame.draw.aacircle(surface, theme.palette["gold"], bob, max(20 * unit, 2))

    text.write(surface, words[0], text.points(64 * unit), theme.text, (x, y + 10 * unit), "center")
    bar = pygame.Rect(x - 220 * unit, y + 90 * unit, 440 * unit, max(6 * unit, 2))
    surface.fill(theme.line, bar)
    surface.fill(theme.accent, (bar.x, bar.y, bar.width * done, bar.height))
    size = text.points(24 * unit)
    for number, line in enumerate(text.wrap(words[1], size, width - 2 * size)):
        place = (x, y + 130 * unit + number * text.line_height(size))
        text.write(surface, line, size, theme.quiet_text, place, "midtop")
