"""Chooses the words on the wall label."""

from app.input.actions import Action
from app.screens.challenge.screen import ChallengeScreen
from app.session.session import Session
from assets.catalogue import Catalogue
from render.ui.kiosk.label import Wording
from scenes.originals import original_of
from scenes.scene import Scene


def wording_for(session: Session, explains: bool, tip: str) -> Wording:
    """`tip` is the key of what a visitor with a stick is told, if there may be one."""
    words, tip = session.words, tip and session.words(tip)
    if session.screens[Action.GALLERY]:
        return Wording(words("window.name"), invitation=words("kiosk.choose"), tip=tip)
    title, caption = session.hud.heading
    if explains:
        return Wording(title, explanation=explanation(session.live.scene, words))
    return Wording(title, caption, invitation=words(_invitation(session)), tip=tip)


def explanation(scene: Scene, words: Catalogue) -> str:
    """Its own, or else that of the bundled scene which it is, or is a copy of."""
    key = f"about.{original_of(scene)}"
    return words.pick(scene.about) or words(key if key in words else "kiosk.any_scene")


def _invitation(session: Session) -> str:
    """Its key: the scene's own, or else the one for what can be done in any scene of its kind."""
    main, scene, hint = session.screens.main, session.live.scene, session.hud.hint
    if session.screens[Action.BUILD]:
        return "invitation.builder"
    if isinstance(main, ChallengeScreen):
        keys = [f"goal.{main.game.level.kind}"]
    elif hint == "playing":
        keys = [f"invitation.{original_of(scene)}"]
        keys += ["invitation.drive"] * ("drive" in scene.instruments)
    else:
        keys = [f"kiosk.{hint}"]
    return next((key for key in keys if key in session.words), "kiosk.playing")
