"""All that the cover needs of the exhibit, in a form that goes through a pipe."""

import base64
import io
import json
from dataclasses import asdict, dataclass

import pygame

PICTURE_SIZE = (1200, 300)
_WIDTH = 0.6
"""The picture's share of a window that is wide."""


@dataclass(frozen=True)
class Look:
    display: int
    """From 0."""
    picture: str
    """A PNG file in Base64. Its corner has the colour for the rest of the window."""
    staff_keys: list[str]
    staff_seconds: float

    @classmethod
    def read(cls, line: str) -> "Look":
        return cls(**json.loads(line))

    def __str__(self) -> str:
        return json.dumps(asdict(self))

    def draw(self, surface: pygame.Surface) -> None:
        picture = pygame.image.load(io.BytesIO(base64.b64decode(self.picture)))
        width = min(0.9 * surface.width, _WIDTH * surface.height * 16 / 9)
        picture = pygame.transform.smoothscale_by(picture, width / picture.width)
        surface.fill(picture.get_at((0, 0)))
        surface.blit(picture, picture.get_rect(center=surface.get_rect().center))


def packed(picture: pygame.Surface) -> str:
    data = io.BytesIO()
    pygame.image.save(picture, data, "png")
    return base64.b64encode(data.getvalue()).decode()
