"""Which key does what, and which screen it opens. Help and the manual's table come from this."""

from collections.abc import Callable

import pygame

from app.input.actions import Action
from app.input.bindings import Binding, KeyMap
from app.screens.builder.screen import BuilderScreen
from app.screens.challenge.screen import ChallengeScreen
from app.screens.gallery.screen import GalleryScreen
from app.screens.help import HelpScreen
from app.screens.saving.screen import SavingScreen
from app.screens.twin.screen import TwinScreen
from app.session.screen import Screen
from app.session.session import Session

KEYS: KeyMap[Callable[[Session], Screen]] = KeyMap(
    Binding(Action.CHOOSE_SCENE, ()),
    Binding(Action.PREVIOUS_SCENE, (pygame.K_LEFT,)),
    Binding(Action.NEXT_SCENE, (pygame.K_RIGHT,)),
    Binding(Action.GALLERY, (pygame.K_TAB,), opens=GalleryScreen),
    Binding(Action.PAUSE, (pygame.K_SPACE,)),
    Binding(Action.STEP, (), ".", repeats=True),
    Binding(Action.SLOWER, (pygame.K_DOWN,), "-"),
    Binding(Action.FASTER, (pygame.K_UP,), "+="),
    Binding(Action.RESTART, (pygame.K_BACKSPACE,)),
    Binding(Action.RESET, (pygame.K_r,)),
    Binding(Action.HAND, (pygame.K_a,)),
    Binding(Action.THROW, (pygame.K_z,)),
    Binding(Action.TRAILS, (pygame.K_t,)),
    Binding(Action.FIT, (pygame.K_f,)),
    Binding(Action.DRIVE, (pygame.K_k,)),
    Binding(Action.BUILD, (pygame.K_w,), opens=BuilderScreen),
    Binding(Action.UNDO, (pygame.K_z,), repeats=True, with_control=True),
    Binding(Action.REDO, (pygame.K_y,), repeats=True, with_control=True),
    Binding(Action.REMOVE, (pygame.K_DELETE,)),
    Binding(Action.LAB, (pygame.K_l,)),
    Binding(Action.ENTER_LAB, (pygame.K_RETURN,)),
    Binding("parameters", (pygame.K_p,)),
    Binding("energy", (pygame.K_e,)),
    Binding("plot", (pygame.K_g,)),
    Binding("measure", (pygame.K_m,)),
    Binding("modes", (pygame.K_n,)),
    Binding("chaos", (pygame.K_c,)),
    Binding("lagrangian", (pygame.K_i,)),
    Binding("timeline", (pygame.K_b,)),
    Binding(Action.CHALLENGE, (pygame.K_j,), opens=ChallengeScreen),
    Binding(Action.DEMONSTRATE, (pygame.K_o,)),
    Binding(Action.TWIN, (pygame.K_y,), opens=TwinScreen),
    Binding(Action.SCREENSHOT, (pygame.K_s,)),
    Binding(Action.EXPORT, (pygame.K_x,)),
    Binding(Action.SAVE, (pygame.K_s,), with_control=True),
    Binding(Action.SAVE_AS, (pygame.K_s,), with_control=True, with_shift=True, opens=SavingScreen),
    Binding(Action.CLIP, (pygame.K_v,)),
    Binding(Action.THEME, (pygame.K_d,)),
    Binding(Action.FULL_SCREEN, (pygame.K_F11,)),
    Binding(Action.HELP, (pygame.K_h,), "?", opens=HelpScreen),
    Binding(Action.BACK, (pygame.K_ESCAPE,)),
    Binding(Action.QUIT, (pygame.K_q,)),
)
