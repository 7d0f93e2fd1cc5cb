"""Chooses the words on the wall label."""

from app.input.actions import Action
from app.screens.challenge.screen import ChallengeScreen
from app.session.session import Session
from assets.catalogue import DEFAULT_LANGUAGE, Catalogue, original_text
from render.ui.kiosk.label import Wording
from scenes.originals import original_of
from scenes.scene import Scene


class Wordings:
    def __init__(self) -> None:
        self._known: tuple[Scene, str | None] | None = None
        """The last scene with its original, which is too slow to find in every frame."""

    def of(self, session: Session, explains: bool, tip: str) -> Wording:
        """`tip` is the key of what a visitor with a stick is told, if there may be one."""
        words, scene, tip = session.words, session.live.scene, tip and session.words(tip)
        if session.screens[Action.GALLERY]:
            return Wording(words("gallery.title"), invitation=words("kiosk.choose"), tip=tip)
        if not self._known or self._known[0] is not scene:
            self._known = (scene, original_of(scene))
        (title, caption), original = session.hud.heading, self._known[1]
        if "builder" in scene.instruments and session.editor and not session.screens[Action.BUILD]:
            caption = ""  # it tells how to build, and that is done
        if explains:
            return Wording(title, explanation=_explanation(scene, original, words))
        return Wording(title, caption, invitation=_invitation(session, original), tip=tip)


def explanation(scene: Scene, words: Catalogue) -> str:
    """Its own, or else that of the bundled scene which it is, or is a copy of."""
    return _explanation(scene, original_of(scene), words)


def _explanation(scene: Scene, original: str | None, words: Catalogue) -> str:
    key = f"about.{original}"
    return words.pick(scene.about) or words(key if key in words else "kiosk.any_scene")


def _invitation(session: Session, original: str | None) -> str:
    """The exhibit's for the scene, the scene's usual one, or one for any scene of its kind."""
    main, scene, hint = session.screens.main, session.live.scene, session.hud.hint
    words, own = session.words, scene.invitation
    if session.screens[Action.BUILD]:
        return words("invitation.builder")
    is_translated = words.own_text(own) or f"scenes.{original_text(own)}" in words.translated
    if hint != "paused" and (is_translated or DEFAULT_LANGUAGE in own):
        return words.pick(own)
    if isinstance(main, ChallengeScreen):
        keys = [f"goal.{main.game.level.kind}"]
    elif hint == "playing":
        keys = [f"invitation.{original}"]
        keys += ["invitation.drive"] * ("drive" in scene.instruments)
    else:
        keys = [f"kiosk.{hint}"]
    return words(next((key for key in keys if key in words), "kiosk.playing"))
