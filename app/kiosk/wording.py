"""Chooses the words on the wall label."""

from app.input.actions import Action
from app.screens.challenge.screen import ChallengeScreen
from app.session.session import Session
from assets.catalogue import DEFAULT_LANGUAGE, Catalogue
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
    return Wording(title, caption, invitation=_invitation(session), tip=tip)


def explanation(scene: Scene, words: Catalogue) -> str:
    """Its own, or else that of the bundled scene which it is, or is a copy of."""
    key = f"about.{original_of(scene)}"
    return words.pick(scene.about) or words(key if key in words else "kiosk.any_scene")


def _invitation(session: Session) -> str:
    """The exhibit's for the scene, the scene's usual one, or one for any scene of its kind."""
    main, scene, hint = session.screens.main, session.live.scene, session.hud.hint
    words, own = session.words, scene.invitation if scene.caption else {}  # rebuilt, it has neither
    if session.screens[Action.BUILD]:
        return words("invitation.builder")
    if hint != "paused" and (DEFAULT_LANGUAGE in own or words.own_text(own)):
        return words.pick(own)
    if isinstance(main, ChallengeScreen):
        keys = [f"goal.{main.game.level.kind}"]
    elif hint == "playing":
        keys = [f"invitation.{original_of(scene)}"]
        keys += ["invitation.drive"] * ("drive" in scene.instruments)
    else:
        keys = [f"kiosk.{hint}"]
    return words(next((key for key in keys if key in words), "kiosk.playing"))
