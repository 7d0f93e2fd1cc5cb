"""A scene being built. Every edit gives a new draft, or the same one if it is not allowed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.drafts import formulas
from app.drafts.link import UNIFORM, Link
from app.drafts.pendulum import DraftPendulum
from app.drafts.starters import Starter
from scenes.format.instruments import INSTRUMENTS
from scenes.format.lab import suited
from scenes.format.schema import conflicts
from scenes.format.vocabulary import COLOR_NAMES
from scenes.scene import Entry, Scene
from sim.arrays import Floats, Point
from sim.core.parameter import FaultsError
from sim.models.registry import MODELS

MOST_PENDULUMS, MOST_ADDED_MASSES = 6, 11
_SHORTEST, _LONGEST = 0.2, 3.0
"""A link's length, against its pendulum's usual link and against the scene's size."""
_MASS_RANGE = 10.0
_SOFTEST, _USUAL_STIFFNESS, _STIFFEST = 0.7, 4.0, 70.0
"""Against `DraftPendulum.firmness`: a new spring sags by a quarter of its length."""
_FARTHEST_PIVOT = 8.0


class LinkId(NamedTuple):
    """Which link of which pendulum. A link includes the mass at its end."""

    pendulum: int
    link: int


@dataclass(frozen=True)
class Draft:
    origin: Scene = field(compare=False)
    pendulums: tuple[DraftPendulum, ...]
    is_edited: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, scene: Scene, states: Sequence[Floats]) -> "Draft":
        return cls(scene, tuple(map(DraftPendulum.of, scene.entries, states)))

    @cached_property
    def scene(self) -> Scene:
        """An ordinary scene, without whatever only suited the pendulums as they were."""
        origin, entries = self.origin, tuple(pendulum.entry for pendulum in self.pendulums)
        if not self.is_edited:
            return replace(origin, entries=entries)
        models = [entry.model for entry in entries]
        return replace(
            suited(replace(origin, entries=entries)),
            view=None,
            caption=origin.caption if "builder" in origin.instruments else {},
            about=origin.about if "builder" in origin.instruments else {},
            invitation=origin.invitation if "builder" in origin.instruments else {},
            instruments=tuple(
                name for name in origin.instruments if INSTRUMENTS[name].suits(models)
            ),
        )

    @cached_property
    def size(self) -> float:
        """The length of the longest pendulum that the scene began with."""
        return max(model.span for model in self.origin.models)

    @cached_property
    def points(self) -> Floats:
        return np.concatenate([pendulum.points for pendulum in self.pendulums])

    @property
    def editable(self) -> list[int]:
        return [index for index, pendulum in enumerate(self.pendulums) if pendulum.links]

    def link(self, at: LinkId) -> Link:
        return self.pendulums[at.pendulum].links[at.link]

    def tip_of(self, pendulum: int) -> LinkId:
        return LinkId(pendulum, len(self.pendulums[pendulum].links) - 1)

    def nearest(self, at: LinkId) -> LinkId:
        """`at`, or what is closest to it if it has gone."""
        pendulum = min(self.editable, key=lambda index: abs(index - at.pendulum))
        return min(LinkId(pendulum, at.link), self.tip_of(pendulum))

    def can_grow(self, pendulum: int) -> bool:
        own = self.pendulums[pendulum]
        return 0 < len(own.links) < min(len(own.first_links) + MOST_ADDED_MASSES, own.most_links)

    def can_become(self, at: LinkId, kind: str) -> bool:
        """A long pendulum cannot have both bars and springs."""
        links = self.pendulums[at.pendulum].links
        kinds = {kind, *(link.kind for index, link in enumerate(links) if index != at.link)}
        return len(links) <= formulas.MOST_LINKS or not {"bar", "spring"} <= kinds

    def can_ride(self, pendulum: int) -> bool:
        """On a cart."""
        return len(self.pendulums[pendulum].links) <= formulas.MOST_LINKS

    @property
    def can_add_pendulum(self) -> bool:
        return len(self.pendulums) < MOST_PENDULUMS

    def can_remove(self, at: LinkId) -> bool:
        return len(self.pendulums[at.pendulum].links) > 1 or len(self.editable) > 1

    def mass_range(self, at: LinkId) -> tuple[float, float]:
        usual, mass = self.pendulums[at.pendulum].usual_mass, self.link(at).mass
        return min(usual / _MASS_RANGE, mass), max(usual * _MASS_RANGE, mass)

    def cart_range(self, at: LinkId) -> tuple[float, float]:
        own = self.pendulums[at.pendulum]
        usual, mass = own.usual_mass, own.cart or own.usual_mass
        return min(usual / _MASS_RANGE, mass), max(usual * _MASS_RANGE**2, mass)

    def stiffness_range(self, at: LinkId) -> tuple[float, float]:
        firmness = float(self.pendulums[at.pendulum].firmness[at.link])
        now = self.link(at).stiffness or firmness
        return min(_SOFTEST * firmness, now), max(_STIFFEST * firmness, now)

    def grown(self, pendulum: int, target: Point) -> "Draft":
        """With a new link from the last one towards `target`: a bar after a bar, or else a rod."""
        if not self.can_grow(pendulum):
            return self
        own = self.pendulums[pendulum]
        link = Link(own.usual_length, own.usual_mass, 0.0, bar=own.links[-1].bar and UNIFORM)
        return self._with_links(
            pendulum, (*own.links, self._aimed(own, link, own.points[-1], target))
        )

    def moved(self, at: LinkId, target: Point, snap: float = 0.0) -> "Draft":
        """The mass goes towards `target`, and those below it come along."""
        own = self.pendulums[at.pendulum]
        link = self._aimed(own, self.link(at), own.points[at.link], target)
        if snap:
            link = replace(link, angle=round(link.angle / snap) * snap)
        return self._with_link(at, link)

    def weighed(self, at: LinkId, mass: float) -> "Draft":
        mass = _within(_rounded(mass), *self.mass_range(at))
        return self._with_link(at, replace(self.link(at), mass=mass))

    def stiffened(self, at: LinkId, stiffness: float) -> "Draft":
        if self.link(at).stiffness is None:
            return self
        stiffness = _rounded(_within(stiffness, *self.stiffness_range(at)))
        return self._with_link(at, replace(self.link(at), stiffness=stiffness, is_tuned=True))

    def switched(self, at: LinkId, kind: str = "") -> "Draft":
        """The link becomes a "rod", a "spring" or a "bar", and its ends stay where they are.

        Without `kind`, a rod becomes a spring and anything else a rod.
        """
        link = self.link(at)
        kind = kind or ("spring" if link.kind == "rod" else "rod")
        if kind == link.kind or not self.can_become(at, kind):
            return self
        new = Link(link.span, link.mass, link.angle, bar=UNIFORM if kind == "bar" else None)
        if kind == "spring":
            stiffness = _rounded(_USUAL_STIFFNESS * self.pendulums[at.pendulum].firmness[at.link])
            new = replace(new, stiffness=stiffness, is_tuned=False)
        return self._with_link(at, new)

    def remounted(self, pendulum: int) -> "Draft":
        """The pivot goes onto a cart as heavy as all that hangs from it, or comes off its cart."""
        if not self.can_ride(pendulum):
            return self
        own = self.pendulums[pendulum]
        cart = None if own.cart else _rounded(sum(link.mass for link in own.links))
        return self._with_pendulum(pendulum, replace(own, cart=cart))

    def with_cart_weighed(self, at: LinkId, mass: float) -> "Draft":
        own, mass = self.pendulums[at.pendulum], _within(_rounded(mass), *self.cart_range(at))
        return self._with_pendulum(at.pendulum, replace(own, cart=mass)) if own.cart else self

    def without(self, at: LinkId) -> "Draft":
        """The masses below move up. A pendulum goes with its only mass."""
        if not self.can_remove(at):
            return self
        links = self.pendulums[at.pendulum].links
        if len(links) > 1:
            return self._with_links(at.pendulum, links[: at.link] + links[at.link + 1 :])
        return self._with_pendulums(
            self.pendulums[: at.pendulum] + self.pendulums[at.pendulum + 1 :]
        )

    def hung_from(self, pendulum: int, pivot: Point) -> "Draft":
        far, digits = _FARTHEST_PIVOT * self.size, 2 - math.floor(math.log10(self.size))
        x, y = (
            round(_within(wanted, home - far, home + far), digits)
            for wanted, home in zip(pivot, self.origin.models[0].pivot.tolist(), strict=True)
        )
        return self._with_pendulum(pendulum, replace(self.pendulums[pendulum], pivot=(x, y)))

    def colored(self, pendulum: int, color: str) -> "Draft":
        own = self.pendulums[pendulum]
        return self._with_pendulum(pendulum, replace(own, origin=replace(own.origin, color=color)))

    def shaped(self, pendulum: int, starter: Starter) -> "Draft":
        """The pendulum takes that shape, and keeps its place and its colour."""
        own = self.pendulums[pendulum]
        links = tuple(
            replace(link, length=_rounded(link.length * self.size), mass=own.usual_mass)
            for link in starter.links
        )
        firmness = replace(own, links=links).firmness.tolist()
        links = tuple(
            replace(link, stiffness=link.stiffness and _rounded(_USUAL_STIFFNESS * firm))
            for link, firm in zip(links, firmness, strict=True)
        )
        cart = _rounded(sum(link.mass for link in links)) if starter.has_cart else None
        return self._with_pendulum(
            pendulum, replace(own, links=links, first_links=links, cart=cart)
        )

    def with_another_pendulum(self) -> "Draft":
        """A simple one in a new colour, to the right of the rest."""
        if not self.can_add_pendulum:
            return self
        like = self.pendulums[self.editable[-1]]
        length = _rounded(max(like.usual_length, self.size / 2))
        right = float(self.points[:, 0].max())
        taken = [
            pendulum.origin.color or COLOR_NAMES[i] for i, pendulum in enumerate(self.pendulums)
        ]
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
        return self._with_pendulums((*self.pendulums, DraftPendulum.of(entry, model.start())))

    def _aimed(self, pendulum: DraftPendulum, link: Link, hinge: Floats, target: Point) -> Link:
        x, y = (np.array(target) - hinge).tolist()
        step = 1 - math.floor(math.log10(0.5 * pendulum.usual_length))
        length = _within(
            round(math.hypot(x, y) / (1 + link.strain), step),
            min(_SHORTEST * pendulum.usual_length, link.length),
            max(_LONGEST * self.size, link.length),
        )
        return replace(link, length=length, angle=math.atan2(x, -y) if x or y else link.angle)

    def _with_link(self, at: LinkId, link: Link) -> "Draft":
        links = self.pendulums[at.pendulum].links
        return self._with_links(at.pendulum, (*links[: at.link], link, *links[at.link + 1 :]))

    def _with_links(self, index: int, links: tuple[Link, ...]) -> "Draft":
        pendulum = replace(self.pendulums[index], links=links)
        borne = (
            link
            if link.is_tuned or (link.stiffness or 0) >= least
            else replace(link, stiffness=_rounded(least))
            for link, least in zip(links, (1.5 * pendulum.firmness).tolist(), strict=True)
        )
        return self._with_pendulum(index, replace(pendulum, links=tuple(borne)))

    def _with_pendulum(self, index: int, pendulum: DraftPendulum) -> "Draft":
        return self._with_pendulums(
            (*self.pendulums[:index], pendulum, *self.pendulums[index + 1 :])
        )

    def _with_pendulums(self, pendulums: tuple[DraftPendulum, ...]) -> "Draft":
        """Every edit ends here, where the rules for scene files have the last word."""
        draft = Draft(self.origin, pendulums, is_edited=True)
        try:
            return self if draft == self or conflicts(draft.scene) else draft
        except FaultsError:
            return self


def _within(value: float, least: float, most: float) -> float:
    return min(max(value, least), most)


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
