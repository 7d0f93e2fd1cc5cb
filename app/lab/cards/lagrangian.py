"""The Lagrangian of a mechanism that is written as formulas, typeset."""

import itertools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pygame

from app.lab.cards.card import Card
from app.lab.context import LabContext
from app.lab.statements import Statement, statements_of
from render import text
from render.text import formulas
from render.text.mathml import Piece
from render.theme import Rgb
from render.ui.widgets import Note, Row, Sheet, Style
from sim.models.custom.model import Custom

_MOST_STATEMENTS = 40
_SIZES = (1.9, 1.7, 1.5, 1.35, 1.2)
"""For the Lagrangian, in units of the lab's type size. Smaller ones are tried to save a line."""
_OTHER_SIZES = (1.45, 1.3, 1.2, 1.1)


@dataclass(frozen=True)
class _Request:
    model: Custom
    style: Style
    width: int


class Lagrangian(Card):
    """Typesetting takes longer than a frame, so it is done on a thread."""

    def __init__(self, context: LabContext) -> None:
        super().__init__("lagrangian", context)
        self._room: tuple[Style, int] | None = None
        self._wanted: _Request | None = None
        self._done: tuple[_Request, list[tuple[Statement, pygame.Surface | None]]] | None = None
        self._thread: threading.Thread | None = None

    @property
    def is_working(self) -> bool:
        return self._wanted is not None and not (self._done and self._done[0] == self._wanted)

    def update(self, elapsed: float, is_open: bool) -> None:
        if not is_open:
            self._wanted = None

    def fit(self, style: Style, width: int) -> None:
        self._room = (style, max(width, 2 * style.size))

    def rows(self) -> Iterator[Row]:
        model, words = self.context.model, self.words
        if not isinstance(model, Custom):
            self._wanted = None
            yield [Note(words("lagrangian.none"))]
            return
        if self._room:
            self._ask(_Request(model, *self._room))
        done = self._done[1] if self._done else []
        for heading, group in itertools.groupby(done[:_MOST_STATEMENTS], lambda e: e[0].heading):
            if heading:
                yield [Note(words(f"lagrangian.{heading}"))]
            for statement, image in group:
                margin = 0.7 if heading else 2.0
                yield [Sheet(image, margin) if image else Note(statement.plain[:400], "text")]
        if len(done) > _MOST_STATEMENTS:
            yield [Note(words("lagrangian.more", count=len(done) - _MOST_STATEMENTS))]
        if model.damping or model.number("drag") or model.shake:
            yield [Note(words("lagrangian.besides"))]

    def _ask(self, request: _Request) -> None:
        self._wanted = request
        if self.is_working and not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self._work, args=(request,), daemon=True)
            self._thread.start()

    def _work(self, request: _Request) -> None:
        statements = list(statements_of(request.model, self.context.live.scene.lab.hide))
        images = []
        try:
            images = _typeset(statements[:_MOST_STATEMENTS], request.style, request.width)
        finally:  # whatever becomes of the typesetting, the formulas show as they were typed
            self._done = (request, list(itertools.zip_longest(statements, images)))


def _typeset(
    statements: Sequence[Statement], style: Style, width: int
) -> list[pygame.Surface | None]:
    """All but the Lagrangian share one size, which is the smaller."""
    pieces = [s.piece if s.piece and formulas.can_be_set(s.piece) else None for s in statements]
    room, theme = width / style.size, style.theme
    first = _best(_SIZES, pieces[:1], room, 0.22)
    rest = _best([size for size in _OTHER_SIZES if size < first], pieces[1:], room, 0.5)
    return [
        _drawn(piece, (rest if i else first) * style.size, width, theme.text if i else theme.accent)
        for i, piece in enumerate(pieces)
    ]


def _best(
    sizes: Sequence[float], pieces: Sequence[Piece | None], room: float, cost: float
) -> float:
    """Large type is weighed against the `cost` of each line that a formula takes."""

    def merit(size: float) -> float:
        layouts = [formulas.laid_out(piece, room / size) for piece in pieces if piece]
        lines = [layout.lines + 2 * layout.splits_a_term for layout in layouts]
        return size - cost * sum(lines) / max(len(lines), 1)

    return max(sizes, key=merit)


def _drawn(piece: Piece | None, size: float, width: int, color: Rgb) -> pygame.Surface | None:
    """What cannot be broken is made smaller, for as long as it can be read."""
    if not piece:
        return None
    layout = formulas.laid_out(piece, width / size)
    size = min(size, (width - 2) / layout.width)
    return layout.drawn(size, color) if size >= text.SMALLEST else None
