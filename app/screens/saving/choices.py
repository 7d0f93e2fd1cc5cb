"""What there is to save, taken as the dialog opens."""

import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import pygame

from app.capture.saving import png_of
from app.input.actions import Action
from app.screens.saving.tracing import apparatus_at_start, apparatus_in
from app.session.session import Session
from app.system.tables import Table, csv_of
from render.paper import apparatus, plots
from render.paper.sheet import KINDS, Kind
from render.plot import Plot
from scenes.scene import Scene


@dataclass(frozen=True, eq=False)
class Choice:
    label: str
    explanation: str
    usual_name: str
    saves: Mapping[str, Callable[[str], None]]
    """By the file's ending. Each is given the name."""


class Offer:
    def __init__(self, session: Session) -> None:
        self._session, self._words, self._save = session, session.words, session.capture.save_as
        self._own = session.screens.main.savable
        self._title = self._own.title if self._own else self._words.pick(session.live.scene.title)

    def choices(self, window: pygame.Surface) -> Iterator[Choice]:
        """`window` is the picture that the dialog is about to cover."""
        session, view = self._session, self._session.view
        if self._own:
            for key, make in self._own.scenes.items():
                yield self._choice(key, {"toml": partial(session.capture.save_scene, make)})
            yield self._window(window)
            yield from map(self._plot, self._own.plots)
            yield from map(self._data, self._own.tables)
        elif session.screens[Action.BUILD] and session.editor:
            draft = session.editor.draft.scene
            yield self._scene("set_up", lambda: draft)
            yield self._window(window)
            yield self._apparatus(partial(apparatus_at_start, draft))
        elif session.running is not session.live:  # a challenge, which has no lab
            yield self._scene("set_up", view.set_up)
            yield self._window(window)
        else:
            yield self._scene("set_up", view.set_up)
            yield self._scene("moment", view.moment)
            yield self._window(window)
            yield self._apparatus(partial(apparatus_in, view))
            # Copies, since the files are drawn on another thread while the lab records on.
            yield from map(self._plot, copy.deepcopy(view.lab.plots()))
            yield from (self._data(table) for table in view.lab.tables() if len(table[2]))

    def _scene(self, key: str, make: Callable[[], Scene]) -> Choice:
        return self._choice(key, {"toml": partial(self._session.save, make)})

    def _window(self, window: pygame.Surface) -> Choice:
        def save(name: str) -> None:
            self._save(name, ".png", partial(png_of, window))

        return self._choice("window", {"png": save})

    def _apparatus(self, trace: Callable[[], apparatus.Apparatus]) -> Choice:
        def save(kind: Kind, name: str) -> None:
            self._save(name, f".{kind}", partial(apparatus.picture_of, trace(), kind))

        return self._choice("apparatus", {kind: partial(save, kind) for kind in KINDS})

    def _plot(self, plot: Plot) -> Choice:
        def save(kind: Kind, name: str) -> None:
            title = self._title if name == choice.usual_name else name
            picture = partial(plots.picture_of, plot, kind, title, self._words.decimals)
            self._save(name, f".{kind}", picture)

        choice = self._choice(
            "plot", {kind: partial(save, kind) for kind in KINDS}, x=plot.x.name, y=plot.y.name
        )
        return choice

    def _data(self, table: Table) -> Choice:
        def save(name: str) -> None:
            self._save(name, ".csv", partial(csv_of, *table[1:]))

        return self._choice("data", {"csv": save}, name=table[0])

    def _choice(
        self, key: str, saves: Mapping[str, Callable[[str], None]], **values: str
    ) -> Choice:
        words, naming = self._words, f"saving.{key}_name"
        name = words(naming, title=self._title, **values) if naming in words else self._title
        return Choice(words(f"saving.{key}", **values), words(f"saving.{key}_about"), name, saves)
