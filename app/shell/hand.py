"""The hand that keys or a gamepad steer. It presses, moves and lifts as a finger does."""

import math
from collections.abc import Callable

import pygame

from app.input.actions import Action
from app.input.inputs import Hover, Input, Press
from app.input.steering.guide import HAND, Guide
from app.input.steering.pace import Pace
from app.input.steering.stick import Stick
from app.input.steering.throw import Throw
from app.session.session import Session
from render.ui.hand_cues import draw_aim, draw_reach
from render.ui.hud import unit_for
from render.ui.kiosk.cues import draw_hand
from sim.arrays import Point

_REST_SECONDS = 20.0
"""A hand that is left alone for this long is put down."""
_FADE_SECONDS, _JUMP_SECONDS = 0.2, 0.05
_LEASH = 0.07
"""In pictures. Farther from what it holds, the hand would pull against a rod to no effect."""
_SIZE = 0.6


class SteeredHand:
    """Places are complex numbers of pixels, with down imaginary."""

    def __init__(self, session: Session, offer: Callable[[Input], bool]) -> None:
        self._session, self._offer = session, offer
        self.intercept: Callable[[Point], bool] = lambda pixel: False
        """Sees each press first, and says whether it has taken it."""
        self.window: pygame.Rect | None = None
        """Where it may go, in the player's pixels, if the player has only a part of the window."""
        self._menu = pygame.Rect(0, 0, 0, 0)
        self._origin = 0j
        """The player's corner in the window."""
        self.margin = 0.03
        """In pictures. It stays this far from the bottom, since it is drawn below its tip."""
        self.stick, self._pace = Stick(), Pace()
        self.is_up = self.is_pressing = self._has_keys = False
        self.throw: Throw | None = None
        self._bounds = pygame.Rect((0, 0), session.size)
        self._place = self._thrown_from = complex(0.58 * self._size[0], 0.7 * self._size[1])
        self._lag = 0j
        """From where it is to where it is drawn, so that a jump is seen as a movement."""
        self._pointed: Point | None = None
        self._over: Guide | None = None
        self._opacity = self._rested_for = 0.0

    @property
    def pixel(self) -> Point:
        return self._place.real, self._place.imag

    @property
    def has_keys(self) -> bool:
        """Whether the arrows and Enter are its own. A bumped gamepad does not take them."""
        return self._has_keys or bool(self.throw and self.throw.is_aiming)

    def keep_within(self, area: pygame.Rect, origin: tuple[int, int], menu: pygame.Rect) -> None:
        """All are in the window's pixels. `origin` is the corner of the player's part, and `menu`
        may lie over that."""
        self.window, self._menu = (each.move(-origin[0], -origin[1]) for each in (area, menu))
        self._origin = complex(*origin)

    def take_up(self, with_keys: bool = False) -> None:
        session = self._session
        if not session.rules.allows(Action.HAND):
            return
        if (with_keys or not self.is_up) and not session.rules.is_locked:
            session.hud.notify("notice.hand_keys" if with_keys else "notice.hand_pad")
        self.is_up, self._rested_for = True, 0.0
        self._has_keys |= with_keys

    def put_down(self) -> None:
        self.let_go()
        self.is_up = self._has_keys = False
        self._session.hud.forget_notice("notice.hand_keys", "notice.hand_pad")

    def press(self) -> None:
        if self.is_up and not self.is_pressing:
            self._press_at(self._snapped)

    def lift(self) -> None:
        if self.is_pressing and not self.throw:
            self.is_pressing = False
            self._session.pointers.lift(HAND)

    def let_go(self) -> None:
        """Cut short whatever it is doing."""
        self._session.pointers.cancel(HAND)
        self.is_pressing, self.throw = False, None

    def aim(self, or_play: bool = False) -> None:
        """Take hold for a throw, which `release` then makes. The hand need not be up.

        Where there is nothing to throw, `or_play` plays the build or the chosen scene instead.
        """
        session = self._session
        if self.throw or not session.rules.allows(Action.THROW):
            return
        launch = self._guide.launch(self.pixel)
        if not launch:
            if or_play:
                session.act(Action.PAUSE)
            return
        self._thrown_from = self._place
        if session.playback.paused:  # or the flick would only pose it
            self.let_go()
            session.playback.set_paused(False, session.live)
        if not self.is_pressing:
            self._press_at(launch.pixel)
        self.throw = Throw(launch)

    def release(self) -> None:
        if self.throw:
            self.throw.is_aiming = False

    def update(self, elapsed: float) -> None:
        self._follow_window()
        self.stick.update(elapsed)
        self._lag *= math.exp(-elapsed / _JUMP_SECONDS)
        is_shown = self.is_up or bool(self.throw)
        change = elapsed / _FADE_SECONDS * (1 if is_shown else -1)
        self._opacity = min(max(self._opacity + change, 0), 1)
        before = self._place
        if self.throw:
            self._carry_out(self.throw, elapsed)
        elif self.is_up:
            self._steer(elapsed)
        has_moved = self._place != before
        self._point(has_moved)
        self._rested_for = 0.0 if has_moved else self._rested_for + elapsed
        if is_shown and self._rested_for > _REST_SECONDS and not self._is_wanted:
            self.put_down()

    @property
    def is_seen(self) -> bool:
        return bool(self._opacity)

    def draw(self, surface: pygame.Surface) -> None:
        if not self.is_seen:
            return
        theme, shown = self._session.theme, self._place + self._lag + self._origin
        tip, unit = (shown.real, shown.imag), unit_for(self._size, theme.scale)
        if self.is_up and not self.is_pressing:
            goal = complex(*self._snapped) + self._origin
            draw_reach(surface, theme, tip, (goal.real, goal.imag), unit)
        draw_hand(surface, theme, tip, _SIZE * unit, self.is_pressing, self._opacity)
        if self.throw and self.throw.is_aiming:
            draw_aim(surface, theme, tip, self.throw.aim, unit)

    @property
    def _guide(self) -> Guide:
        return self._session.screens.main.guide

    @property
    def _size(self) -> tuple[int, int]:
        return self._bounds.size

    @property
    def _is_over_player(self) -> bool:
        area = pygame.Rect((0, 0), self._session.size)
        return area.collidepoint(self.pixel) and not self._menu.collidepoint(self.pixel)

    @property
    def _snapped(self) -> Point:
        """Where a press would land."""
        return self._guide.snap(self.pixel) if self._is_over_player else self.pixel

    @property
    def _is_wanted(self) -> bool:
        """At a desk, whoever has asked for it by key also says when it goes."""
        return self._has_keys and not self._session.rules.is_locked

    def _follow_window(self) -> None:
        old, new = self._bounds, self.window or pygame.Rect((0, 0), self._session.size)
        if new != old:
            x, y = self.pixel
            self._place = self._thrown_from = complex(
                new.left + (x - old.left) * new.width / old.width,
                new.top + (y - old.top) * new.height / old.height,
            )
            self._bounds = new

    def _press_at(self, pixel: Point) -> None:
        pointers = self._session.pointers
        is_under_menu = pixel != self.pixel and self._menu.collidepoint(pixel)  # as a weight may be
        self._jump_to(complex(*pixel))
        self.is_pressing, self._rested_for = True, 0.0
        self._pace = Pace()  # or a tap on the move would be a drag
        if (is_under_menu or not self.intercept(pixel)) and pointers.make_room():
            self._offer(Press(pixel, HAND))

    def _jump_to(self, place: complex) -> None:
        self._lag, self._place = self._lag + self._place - place, place

    def _steer(self, elapsed: float) -> None:
        stick, pointers, picture = self.stick, self._session.pointers, min(self._size)
        self._pace.update(elapsed, stick.digital, stick.analogue, pointers.snapping)
        if not (step := self._pace.velocity * picture * elapsed):
            return
        if (
            not self.is_pressing
            and self._is_over_player
            and self._guide.scroll(self.pixel, step.imag)
        ):
            step, self._rested_for = step.real, 0.0
        place = self._place + step
        if self.is_pressing and (held := self._guide.held()):
            # Its own step always counts, so a weight that lags behind never drags it backwards.
            gap = place - complex(*held)
            most = max(_LEASH * picture + abs(step), abs(self._place - complex(*held)) - abs(step))
            place -= gap * max(1 - most / abs(gap), 0) if gap else 0
        bounds = self._bounds
        self._place = complex(
            min(max(place.real, bounds.left), bounds.right - 1),
            min(max(place.imag, bounds.top), bounds.bottom - self.margin * picture),
        )
        pointers.move(self.pixel, HAND)

    def _carry_out(self, throw: Throw, elapsed: float) -> None:
        pointers = self._session.pointers
        if throw.is_aiming:
            throw.steer(self.stick.digital or self.stick.analogue, elapsed)
            return
        self._place += throw.flick(elapsed) * min(self._size)
        pointers.move(self.pixel, HAND)
        if throw.is_over:
            self.throw, self._pace = None, Pace()
            self.lift()
            self._jump_to(self._thrown_from)

    def _point(self, has_moved: bool) -> None:
        """It hovers as the mouse does. Whichever of the two moved last has the say."""
        pointers, is_free = self._session.pointers, self.is_up and not self.is_pressing
        has_say = pointers.pixel == self._pointed or (has_moved and is_free)
        self._pointed = self._snapped if is_free else None
        if has_say:
            pointers.pixel = self._pointed
        if is_free and (has_moved or self._over is not self._guide):
            self._over = self._guide
            self._offer(Hover(self.pixel))
