"""The museum's logo and name along the foot of a film or a poster."""

import pygame

from render.picture import Picture
from render.raster.strips import part_of
from render.theme import Theme
from render.ui.hud import MARGIN, POSTER_MARGIN, unit_for
from render.ui.kiosk.brand import draw_brand


class BrandBand:
    """With neither a name nor a logo, it takes no room."""

    def __init__(
        self, size: tuple[int, int], theme: Theme, name: str, logo: Picture | None, is_poster: bool
    ) -> None:
        self._theme, self._name, self._logo = theme, name, logo
        self._margin = POSTER_MARGIN if is_poster else MARGIN
        self._unit = unit_for(size, theme.scale)
        height = min(round(128 * self._unit), size[1] // 4) if name or logo else 0
        self.rest = pygame.Rect(0, 0, size[0], size[1] - height)
        self._area = pygame.Rect(self.rest.bottomleft, (size[0], height))

    def above(self, surface: pygame.Surface) -> pygame.Surface:
        return part_of(surface, self.rest)

    def draw(self, surface: pygame.Surface) -> None:
        area, theme = self._area, self._theme
        if not area.colliderect(surface.get_clip()):
            return
        surface.fill(theme.ground_edge, area)
        surface.fill(theme.line, (area.topleft, (area.width, max(round(self._unit), 1))))
        margin = round(
            self._margin * unit_for(self.rest.size, theme.scale)
        )  # in line with the title
        room = area.inflate(-2 * min(margin, area.width // 4), -0.34 * area.height)
        draw_brand(surface, theme, self._name, self._logo, room, "midleft")
