"""Plays a scene's levels with no window, to tell their author what would spoil them."""

from app.game.finger import moving
from app.game.kinds.registry import round_of
from app.game.round import Round
from scenes.scene import Challenge, Scene
from sim.core.parameter import Fault
from sim.integrate.step_control import TooFastError

_MOST_SECONDS = 40
"""Of play, after which a round is given the benefit of the doubt."""


def shown(scene: Scene, level: Challenge, most_seconds: float = _MOST_SECONDS) -> Round:
    round_ = round_of(scene, level)
    return round_.play_out(round_.demonstration(), most_seconds)


def left_alone(scene: Scene, level: Challenge, most_seconds: float = _MOST_SECONDS) -> Round:
    """After a touch that starts it, and moves nothing."""
    round_ = round_of(scene, level)
    return round_.play_out(moving((0, round_.tip), (0.3, round_.tip)), most_seconds)


def hints_for_levels(scene: Scene) -> list[Fault]:
    hints = []
    for number, level in enumerate(scene.challenges, 1):
        found = []
        try:
            if shown(scene, level).stars == 0:
                fix = "win the level in the window, and press Ctrl+S to save that as its hand"
                found.append(Fault("hand", f"the demonstration does not win; {fix}"))
            if left_alone(scene, level).stars:
                found.append(Fault("marks", "doing nothing wins this level; make it harder"))
        except TooFastError as error:
            found.append(Fault("set", str(error)))
        hints += [hint.within(f"challenge {number}") for hint in found]
    return hints
