"""Keys that stay down, and gamepads: as posted events, or as SDL's own virtual joystick."""

import ctypes
from pathlib import Path

import pygame

A, B, X, Y, LB, RB, SELECT, START, LT, RT = range(10)
"""Buttons of a pad that SDL has no mapping for."""


def hold(visitor, key, kind=pygame.KEYDOWN, mod=0):
    visitor.send(kind, key=key, scancode=1000 + key % 1000, mod=mod, unicode="")


def release(visitor, key):
    hold(visitor, key, pygame.KEYUP)


def button(visitor, number, is_down):
    kind = pygame.JOYBUTTONDOWN if is_down else pygame.JOYBUTTONUP
    visitor.send(kind, instance_id=0, button=number)


def tap(visitor, number):
    button(visitor, number, True)
    button(visitor, number, False)
    visitor.wait(0.4)


def push(visitor, x, y):
    for axis, value in enumerate((x, y)):
        visitor.send(pygame.JOYAXISMOTION, instance_id=0, axis=axis, value=value)


def steer_to(visitor, pixel):
    for _ in range(400):
        gap = complex(*pixel) - complex(*visitor.player.hand.pixel)
        if abs(gap) < 3:
            break
        way = gap / abs(gap) * min(0.3 + abs(gap) / 150, 1)
        push(visitor, way.real, way.imag)
        visitor.wait(1 / 60)
    push(visitor, 0, 0)
    visitor.wait(0.2)


def sdl_library():
    """The one that pygame has loaded, if this system says where that is."""
    maps = Path("/proc/self/maps")
    lines = maps.read_text().splitlines() if maps.exists() else []
    paths = [line[line.index("/") :] for line in lines if "/libSDL2-2" in line]
    return ctypes.CDLL(paths[0]) if paths else None


class VirtualPad:
    """SDL maps it as a game controller, with its buttons and axes in the order of its constants."""

    def __init__(self, sdl):
        self._sdl, self._index = sdl, sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self._pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(self._index))

    def button(self, number, is_down):
        self._sdl.SDL_JoystickSetVirtualButton(self._pad, number, int(is_down))

    def axis(self, number, value):
        self._sdl.SDL_JoystickSetVirtualAxis(self._pad, number, ctypes.c_int16(int(32767 * value)))

    def unplug(self):
        self._sdl.SDL_JoystickClose(self._pad)
        self._sdl.SDL_JoystickDetachVirtual(self._index)
