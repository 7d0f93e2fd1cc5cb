"""The rules for each kind that `scenes/format/challenges.py` declares."""

from app.game.kinds.balance import Balance
from app.game.kinds.copy_me import CopyMe
from app.game.kinds.crane import Crane
from app.game.kinds.paint import Paint
from app.game.kinds.pump import Pump
from app.game.kinds.stars import Stars
from app.game.kinds.topple import Topple
from app.game.kinds.which_magnet import WhichMagnet
from app.game.round import Round
from scenes.scene import Challenge, Scene

RULES: dict[str, type[Round]] = {
    "stars": Stars,
    "pump": Pump,
    "crane": Crane,
    "balance": Balance,
    "topple": Topple,
    "which-magnet": WhichMagnet,
    "copy-me": CopyMe,
    "paint": Paint,
}


def round_of(scene: Scene, level: Challenge, previous: Round | None = None) -> Round:
    is_retry = previous and previous.level is level
    return RULES[level.kind](scene, level, previous if is_retry else None)
