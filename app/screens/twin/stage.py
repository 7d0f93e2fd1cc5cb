"""The part of the window where the two swing, or where it says why they do not."""

from collections.abc import Iterator

import pygame

import assets
from app.input.actions import Action
from app.live.playback import Playback
from app.screens.twin.findings import verdict
from app.screens.twin.pair import Pair
from app.screens.twin.study import Study
from app.screens.twin.widgets import Bar, Heading, Swatch
from app.session.session import Session
from render.theme import from_linear
from render.ui.boxes import draw_tag, tag_area
from render.ui.pane import Content, Pane, height_of
from render.ui.spacing import Spacing
from render.ui.widgets import Note, Row, Style

_MESSAGE_WIDTH = 32
"""In units of the type size."""


class Stage:
    def __init__(self, session: Session, playback: Playback) -> None:
        self._session, self._playback = session, playback
        self.area = self.room = pygame.Rect(0, 0, 1, 1)
        """All of it, and what the words leave for the pendulums."""
        self.edges, self.message = Pane(), Pane()
        """The words above and below, and those in the middle while nothing swings there."""

    def lay_out(self, area: pygame.Rect, style: Style, study: Study, pair: Pair | None) -> None:
        self.area = area
        foot = list(self._foot(study, pair)) if pair else []
        inner = area.inflate(-style.size, -style.size)
        is_wide = bool(pair) and area.width >= 1.5 * area.height
        column = inner.move_to(width=inner.width // 2) if is_wide else inner
        self.edges.lay_out(column, style, Content((), list(self._head(study)), foot))
        beside = inner.move_to(left=column.right, width=inner.right - column.right)
        room = beside if is_wide else self.edges.body
        self.room = room.move_to(size=(max(room.width, style.size), max(room.height, style.size)))
        rows = [] if pair else list(self._message(study))
        width = min(self.room.width, _MESSAGE_WIDTH * style.size)
        height = min(height_of(Content(rows), style, width), self.room.height)
        box = pygame.Rect(0, 0, width, height).move_to(center=self.room.center)
        self.message.lay_out(box, style, Content(rows))

    def draw(self, surface: pygame.Surface, style: Style, pair: Pair | None) -> None:
        session, theme, size = self._session, style.theme, style.tick_size
        tags = pair.draw(session.canvas, theme) if pair else []
        session.canvas.finish(surface.subsurface(self.area.clip(surface.get_rect())), theme)
        self.edges.draw(surface, style)
        self.message.draw(surface, style)
        room, taken = self.room.inflate(-style.size, 0), []
        corner = room.topright
        for status in session.hud.statuses(self._playback) if pair else ():
            box = draw_tag(surface, theme, status, size, theme.accent, corner, "topright", 1, room)
            taken.append(box)
            corner = (box.right, box.bottom + size // 3)
        spacing = Spacing(room, taken)
        for tag in tags:
            box = tag_area(tag.words, size, tag.place, "center", room)
            box = spacing.near(box) or box
            draw_tag(surface, theme, tag.words, size, theme.text, box.center, within=room)

    def _head(self, study: Study) -> Iterator[Row]:
        words = self._session.words
        if study.path.resolve() == assets.EXAMPLE_RECORDING.resolve():
            yield [Heading(words("twin.example"))]
            yield [Note(words("twin.simulated"))]
        else:
            yield [Heading(study.path.stem.replace("_", " "))]

    def _foot(self, study: Study, pair: Pair) -> Iterator[Row]:
        session, words = self._session, self._session.words
        if study.job:
            yield from self._progress(study)
            return
        color = from_linear(pair.colors(session.theme)[-1])
        yield [Heading(self._status(pair), "accent", 1.3)]
        yield [Swatch(words("twin.ghost"), share=0), Swatch(words("twin.twin"), color)]
        yield [Note(words("twin.hint"))]

    def _status(self, pair: Pair) -> str:
        words = self._session.words
        if pair.is_free:
            return words("twin.free")
        if pair.parted_after is None:
            return words("twin.together", seconds=int(pair.time - pair.began))
        return words("twin.parted", seconds=f"{pair.parted_after:.1f}")

    def _message(self, study: Study) -> Iterator[Row]:
        if study.job:
            yield from self._progress(study)
        elif study.outcome:
            yield from verdict(study.outcome, self._session.words)

    def _progress(self, study: Study) -> Iterator[Row]:
        assert study.job
        session, words = self._session, self._session.words
        doing = words("twin.fitting" if study.job.recording else "twin.reading")
        yield [Heading(doing, scale=1.3)]
        yield [Bar(study.job.progress)]
        yield [Note(words("twin.cancel", key=session.keys.cap_of(Action.BACK, words)))]
