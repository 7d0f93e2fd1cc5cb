"""What a user can ask of the program, by key or by button."""

import enum


class Action(enum.StrEnum):
    """Those that the code refers to. Any other, such as opening an instrument, is a plain string.

    Each action's name is also the key of its description in the catalogue.
    """

    CHOOSE_SCENE = enum.auto()
    PREVIOUS_SCENE = enum.auto()
    NEXT_SCENE = enum.auto()
    GALLERY = enum.auto()
    PAUSE = enum.auto()
    STEP = enum.auto()
    SLOWER = enum.auto()
    FASTER = enum.auto()
    SLOW_MOTION = enum.auto()
    RESTART = enum.auto()
    RESET = enum.auto()
    HAND = enum.auto()
    THROW = enum.auto()
    TRAILS = enum.auto()
    FIT = enum.auto()
    DRIVE = enum.auto()
    BUILD = enum.auto()
    UNDO = enum.auto()
    REDO = enum.auto()
    REMOVE = enum.auto()
    LAB = enum.auto()
    ENTER_LAB = enum.auto()
    CHALLENGE = enum.auto()
    DEMONSTRATE = enum.auto()
    TWIN = enum.auto()
    SCREENSHOT = enum.auto()
    EXPORT = enum.auto()
    SAVE = enum.auto()
    SAVE_AS = enum.auto()
    CLIP = enum.auto()
    THEME = enum.auto()
    FULL_SCREEN = enum.auto()
    HELP = enum.auto()
    BACK = enum.auto()
    QUIT = enum.auto()
