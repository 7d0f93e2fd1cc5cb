"""A scene being built. Every edit gives a new draft, or the same one if it is not allowed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.drafts.pendulum import DraftPendulum, Link
from scenes.format.instruments import INSTRUMENTS
from scenes.format.schema import conflicts
from scenes.format.vocabulary import COLOR_NAMES
from scenes.scene import Entry, Scene
from sim.analysis.quantities import quantities_of
from sim.arrays import Floats, Point
from sim.core.parameter import FaultsError
from sim.models.registry import MODELS

MOST_PENDULUMS, MOST_ADDED_MASSES = 6, 11
_SHORTEST, _LONGEST = 0.2, 3.0
"""A link's length, against its pendulum's usual link and against the scene's size."""
_MASS_RANGE = 10.0
_SOFTEST, _USUAL_STIFFNESS, _STIFFEST = 0.7, 4.0, 70.0
"""Against `Piece.firmness`: a new spring sags by a quarter of its length."""
_FARTHEST_PIVOT = 8.0


class Part(NamedTuple):
    """One link of one piece, with its mass."""

    piece: int
    link: int


@dataclass(frozen=True)
class Draft:
    origin: Scene = field(compare=False)
    pieces: tuple[DraftPendulum, ...]
    is_edited: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, scene: Scene, states: Sequence[Floats]) -> "Draft":
        return cls(scene, tuple(map(DraftPendulum.of, scene.entries, states)))

    @cached_property
    def scene(self) -> Scene:
        """An ordinary scene, without whatever only suited the pendulums as they were."""
        origin, entries = self.origin, tuple(piece.entry for piece in self.pieces)
        if not self.is_edited:
            return replace(origin, entries=entries)
        models = [entry.model for entry in entries]
        names = {"", *(quantity.name for quantity in quantities_of(models[0]))}
        return replace(
            origin,
            entries=entries,
            view=None,
            caption=origin.caption if "builder" in origin.instruments else {},
            about=origin.about if "builder" in origin.instruments else {},
            instruments=tuple(
                name for name in origin.instruments if INSTRUMENTS[name].suits(models)
            ),
            plots=tuple(plot for plot in origin.plots if {plot.x, plot.y} <= names),
        )

    @cached_property
    def size(self) -> float:
        """The length of the longest pendulum that the scene began with."""
        return max(model.span for model in self.origin.models)

    @cached_property
    def points(self) -> Floats:
        return np.concatenate([piece.points for piece in self.pieces])

    @property
    def editable(self) -> list[int]:
        return [index for index, piece in enumerate(self.pieces) if piece.links]

    def link(self, part: Part) -> Link:
        return self.pieces[part.piece].links[part.link]

    def tip_of(self, piece: int) -> Part:
        return Part(piece, len(self.pieces[piece].links) - 1)

    def nearest(self, part: Part) -> Part:
        """`part`, or what is closest to it if it has gone."""
        piece = min(self.editable, key=lambda index: abs(index - part.piece))
        return min(Part(piece, part.link), self.tip_of(piece))

    def can_grow(self, piece: int) -> bool:
        own = self.pieces[piece]
        return 0 < len(own.links) < own.origin.model.links + MOST_ADDED_MASSES

    @property
    def can_add_pendulum(self) -> bool:
        return len(self.pieces) < MOST_PENDULUMS

    def can_remove(self, part: Part) -> bool:
        return len(self.pieces[part.piece].links) > 1 or len(self.editable) > 1

    def mass_range(self, part: Part) -> tuple[float, float]:
        usual, mass = self.pieces[part.piece].usual_mass, self.link(part).mass
        return min(usual / _MASS_RANGE, mass), max(usual * _MASS_RANGE, mass)

    def stiffness_range(self, part: Part) -> tuple[float, float]:
        firmness = float(self.pieces[part.piece].firmness[part.link])
        now = self.link(part).stiffness or firmness
        return min(_SOFTEST * firmness, now), max(_STIFFEST * firmness, now)

    def grown(self, piece: int, target: Point) -> "Draft":
        """With a new mass on a rod, from the last one towards `target`."""
        if not self.can_grow(piece):
            return self
        own = self.pieces[piece]
        link = self._aimed(own, Link(own.usual_length, own.usual_mass, 0.0), own.points[-1], target)
        return self._with_links(piece, (*own.links, link))

    def moved(self, part: Part, target: Point, snap: float = 0.0) -> "Draft":
        """The mass goes towards `target`, and those below it come along."""
        own = self.pieces[part.piece]
        link = self._aimed(own, self.link(part), own.points[part.link], target)
        if snap:
            link = replace(link, angle=round(link.angle / snap) * snap)
        return self._with_link(part, link)

    def weighed(self, part: Part, mass: float) -> "Draft":
        mass = _within(_rounded(mass), *self.mass_range(part))
        return self._with_link(part, replace(self.link(part), mass=mass))

    def stiffened(self, part: Part, stiffness: float) -> "Draft":
        if self.link(part).stiffness is None:
            return self
        stiffness = _rounded(_within(stiffness, *self.stiffness_range(part)))
        return self._with_link(part, replace(self.link(part), stiffness=stiffness, is_tuned=True))

    def switched(self, part: Part) -> "Draft":
        """A rod becomes a spring, or a spring a rod. No mass moves."""
        link, stiffness = self.link(part), None
        if link.stiffness is None:
            stiffness = _rounded(_USUAL_STIFFNESS * self.pieces[part.piece].firmness[part.link])
        switched = Link(link.span, link.mass, link.angle, stiffness, is_tuned=stiffness is None)
        return self._with_link(part, switched)

    def without(self, part: Part) -> "Draft":
        """The masses below move up. A pendulum goes with its only mass."""
        if not self.can_remove(part):
            return self
        links = self.pieces[part.piece].links
        if len(links) > 1:
            return self._with_links(part.piece, links[: part.link] + links[part.link + 1 :])
        return self._with_pieces(self.pieces[: part.piece] + self.pieces[part.piece + 1 :])

    def hung_from(self, piece: int, pivot: Point) -> "Draft":
        far, digits = _FARTHEST_PIVOT * self.size, 2 - math.floor(math.log10(self.size))
        x, y = (
            round(_within(wanted, home - far, home + far), digits)
            for wanted, home in zip(pivot, self.origin.models[0].pivot.tolist(), strict=True)
        )
        return self._with_piece(piece, replace(self.pieces[piece], pivot=(x, y)))

    def with_another_pendulum(self) -> "Draft":
        """A simple one in a new colour, to the right of the rest."""
        if not self.can_add_pendulum:
            return self
        like = self.pieces[self.editable[-1]]
        length = _rounded(max(like.usual_length, self.size / 2))
        right = float(self.points[:, 0].max())
        taken = [piece.origin.color or COLOR_NAMES[i] for i, piece in enumerate(self.pieces)]
        try:
            model = MODELS["chain"](
                gravity=like.origin.model.gravity,
                damping=like.origin.model.damping,
                pivot=[round(right + 0.9 * length, 6), like.pivot[1]],
                length=length,
                mass=like.usual_mass,
                angle=50,
            )
        except FaultsError:
            return self
        color = next(name for name in COLOR_NAMES if name not in taken)
        entry = Entry(model, color, {}, like.origin.trail)
        return self._with_pieces((*self.pieces, DraftPendulum.of(entry, model.start())))

    def _aimed(self, piece: DraftPendulum, link: Link, hinge: Floats, target: Point) -> Link:
        x, y = (np.array(target) - hinge).tolist()
        step = 1 - math.floor(math.log10(0.5 * piece.usual_length))
        length = _within(
            round(math.hypot(x, y) / (1 + link.strain), step),
            min(_SHORTEST * piece.usual_length, link.length),
            max(_LONGEST * self.size, link.length),
        )
        return replace(link, length=length, angle=math.atan2(x, -y) if x or y else link.angle)

    def _with_link(self, part: Part, link: Link) -> "Draft":
        links = self.pieces[part.piece].links
        return self._with_links(part.piece, (*links[: part.link], link, *links[part.link + 1 :]))

    def _with_links(self, index: int, links: tuple[Link, ...]) -> "Draft":
        piece = replace(self.pieces[index], links=links)
        borne = (
            link
            if link.is_tuned or (link.stiffness or 0) >= least
            else replace(link, stiffness=_rounded(least))
            for link, least in zip(links, (1.5 * piece.firmness).tolist(), strict=True)
        )
        return self._with_piece(index, replace(piece, links=tuple(borne)))

    def _with_piece(self, index: int, piece: DraftPendulum) -> "Draft":
        return self._with_pieces((*self.pieces[:index], piece, *self.pieces[index + 1 :]))

    def _with_pieces(self, pieces: tuple[DraftPendulum, ...]) -> "Draft":
        """Every edit ends here, where the rules for scene files have the last word."""
        draft = Draft(self.origin, pieces, is_edited=True)
        try:
            return self if draft == self or conflicts(draft.scene) else draft
        except FaultsError:
            return self


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
