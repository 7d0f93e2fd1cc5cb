"""The layout of a pixel that the rasteriser reads and writes: 0xAARRGGBB."""

import pygame

MASKS = (0xFF0000, 0x00FF00, 0x0000FF)


def is_native(surface: pygame.Surface) -> bool:
    return surface.get_bytesize() == 4 and surface.get_masks()[:3] == MASKS
