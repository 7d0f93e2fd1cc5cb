"""Today's best builds: those that their makers played with for longest."""

import contextlib
from dataclasses import replace
from pathlib import Path

from app.drafts.draft import Draft
from app.session.screen import Level
from app.session.session import Session
from scenes import library
from scenes.format.document import SceneError, document_of
from scenes.saving import file_of
from scenes.scene import Scene
from sim.core.parameter import FaultsError

_KEY = "builds"
_MOST_KEPT, _MOST_SHOWN = 8, 3
_LEAST_SECONDS = 5.0
_ATTENTION = 10.0
"""Seconds after the last input for which a build still counts as played with."""


class Builds:
    def __init__(self, session: Session) -> None:
        self._session, self._view = session, session.view
        self._scene: Scene | None = None
        self._seconds = 0.0
        self._demonstrated: Draft | None = None

    def overlook(self) -> None:
        """While nobody is there: what the demonstration hand builds is no visitor's."""
        editor = self._session.editor
        self._demonstrated = editor.draft if editor else None

    def watch(self, elapsed: float, idle: float) -> None:
        """While a visitor is there."""
        session = self._session
        if session.view is not self._view:
            self.keep()
            self._view = session.view
        editor = session.editor
        is_own = editor and editor.undo_stack.past and editor.draft is not self._demonstrated
        is_built = is_own and editor and editor.played
        if is_built and session.screens.main.level is Level.SCENE and not session.playback.paused:
            self._scene = self._scene or session.live.scene
            self._seconds += elapsed * (idle < _ATTENTION)

    def keep(self) -> None:
        scene, seconds, self._scene, self._seconds = self._scene, self._seconds, None, 0.0
        if scene and seconds >= _LEAST_SECONDS:
            with contextlib.suppress(SceneError, FaultsError):
                entry = {"rank": seconds, "scene": file_of(scene).decode()}
                self._session.records.offer(_KEY, entry, _MOST_KEPT)

    def best(self) -> list[Scene]:
        texts = dict.fromkeys(str(entry.get("scene")) for entry in self._session.records[_KEY])
        scenes, words = [], self._session.words
        for text in list(texts)[:_MOST_SHOWN]:
            with contextlib.suppress(SceneError):
                scene = library.scene_of(document_of(Path(_KEY), text.encode(errors="replace")))
                caption = {words.language: words("game.built_today")}
                scenes.append(replace(scene, caption=caption, instruments=(), plots=()))
        return scenes
