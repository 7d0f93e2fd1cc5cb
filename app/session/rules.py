"""What the person at the window may do."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from app.input.actions import Action
from scenes.format.instruments import CARDS, INSTRUMENTS
from scenes.scene import Scene

_STAFF_ONLY = (
    *(Action.QUIT, Action.FULL_SCREEN, Action.THEME, Action.HELP, Action.ENTER_LAB, Action.TWIN),
    *(Action.SCREENSHOT, Action.EXPORT, Action.SAVE, Action.SAVE_AS, Action.CLIP),
)


@dataclass(frozen=True)
class Rules:
    is_locked: bool = False
    """A visitor cannot quit, open or save, and sees no file named. A miss never pans the view, and
    wild motion is braked."""
    instruments: Collection[str] = CARDS
    builder: bool = True
    is_calm: bool = False
    """Reduced motion: half speed, and nothing ripples."""
    starts_paused: bool = False
    hand: bool = True
    """Whether keys and gamepads may steer a hand."""

    @property
    def speed(self) -> float:
        return 0.5 if self.is_calm else 1.0

    def allows(self, action: str) -> bool:
        if action in CARDS:
            return action in self.instruments
        if action == Action.LAB:
            return bool(self.instruments)
        if action == Action.BUILD:
            return self.builder
        if action in (Action.HAND, Action.THROW):
            return self.hand
        return not (self.is_locked and action in _STAFF_ONLY)

    def applied_to(self, scene: Scene) -> Scene:
        """A scene may open what can only be watched, whatever is offered."""
        barred = [
            n for n, each in INSTRUMENTS.items() if each.is_control and n not in self.instruments
        ]
        barred += ["builder"] * (not self.builder)
        return replace(scene, instruments=tuple(n for n in scene.instruments if n not in barred))
