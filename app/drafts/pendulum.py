"""One pendulum as the builder holds it, and its way to and from a model."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from app.drafts import formulas
from app.drafts.link import BOB, UNIFORM, Bar, Link, as_written
from scenes.scene import Entry
from sim.arrays import Floats, Point, as_point, direction
from sim.core import keys
from sim.core.linkage import LinkedModel
from sim.core.model import Model
from sim.core.parameter import Shape
from sim.models.compound import Compound
from sim.models.custom.model import Custom
from sim.models.registry import MODELS

_BUILT_IN = {
    "chain": {"rod"},
    "spring": {"spring"},
    "mixed": {"rod", "spring"},
    "compound": {"rod", "bar"},
}
"""The kinds of link that each model can have, the simplest model first."""
EDITABLE = (*_BUILT_IN, Custom.name)


def is_editable(model: Model) -> bool:
    return (
        bool(formulas.parts_of(model)[0]) if isinstance(model, Custom) else model.name in EDITABLE
    )


@dataclass(frozen=True)
class DraftPendulum:
    origin: Entry
    """Supplies all that the builder does not edit, and the scale for what it does."""
    pivot: Point
    links: tuple[Link, ...]
    """Empty for a pendulum that cannot be edited."""
    cart: float | None = None
    """The mass of the cart that carries the pivot, if there is one."""
    first_links: tuple[Link, ...] = field(default=(), compare=False)
    """Those of `origin`, or of the starter shape that has replaced them."""

    @classmethod
    def of(cls, entry: Entry, state: Floats) -> "DraftPendulum":
        """At rest in the pose of `state`. A rail is centred on its cart."""
        model, (x, y) = entry.model, as_point(entry.model.pivot)
        if not is_editable(model):
            return cls(entry, (x, y), ())
        if isinstance(model, Custom):
            links, moved = formulas.posed(model, state)
            return cls(entry, (x + moved, y), links, formulas.parts_of(model)[1], links)
        links = _links_of(model, state)
        return cls(entry, (x, y), links, None, links)

    @cached_property
    def points(self) -> Floats:
        """The pivot and then each mass, in metres."""
        if not self.links:
            model = self.origin.model
            return model.motion(model.start())[:, :2]
        spans, angles = np.array([(link.span, link.angle) for link in self.links]).T
        return np.cumsum(np.vstack([self.pivot, spans[:, None] * direction(angles)]), axis=0)

    @cached_property
    def usual_length(self) -> float:
        lengths = [link.length for link in self.first_links]
        return float(np.median(lengths)) if lengths else self.origin.model.span

    @cached_property
    def usual_mass(self) -> float:
        return float(np.median([link.mass for link in self.first_links]))

    @property
    def model_name(self) -> str:
        """Of the simplest model that fits."""
        kinds = {link.kind for link in self.links}
        fitting = (name for name, own in _BUILT_IN.items() if kinds <= own and not self.cart)
        return next(fitting, Custom.name)

    @property
    def most_links(self) -> int:
        return formulas.MOST_LINKS if self.model_name == Custom.name else keys.MOST_LINKS

    @cached_property
    def firmness(self) -> Floats:
        """For each link, the stiffness at which its load would double its length."""
        lengths, masses = np.array([(link.length, link.mass) for link in self.links]).T
        loads = max(self.origin.model.gravity, 1.0) * np.cumsum(masses[::-1])[::-1]
        return np.asarray(loads / lengths)

    @cached_property
    def entry(self) -> Entry:
        """Raises FaultsError if its model refuses."""
        if not self.links:
            return self.origin
        old, kind = self.origin.model, MODELS[self.model_name]
        own = () if kind is Custom else kind.parameters
        kept = {p.key for p in (keys.GRAVITY, *keys.COMMON, *own) if p.shape is not Shape.PER_LINK}
        given: dict[str, Any] = {k: v for k, v in old.given.items() if k in kept - {"links"}}
        given["pivot"] = list(self.pivot)
        given |= formulas.keys_for(self.links, self.cart) if kind is Custom else _keys(self.links)
        return replace(self.origin, model=kind(**given))


def _keys(links: tuple[Link, ...]) -> dict[str, Any]:
    """For a built-in model."""
    given: dict[str, Any] = {
        "length": [link.length for link in links],
        "mass": [link.mass for link in links],
        "angle": [round(math.degrees(link.angle), 9) for link in links],
    }
    if any(link.stiffness for link in links):
        given["stiffness"] = [link.stiffness or "rigid" for link in links]
        given["stretch"] = [link.strain * link.length for link in links]
    if any(link.bar for link in links):
        given["center_of_mass"] = ["middle" if k.bar == UNIFORM else k.centre for k in links]
        given["inertia"] = ["uniform" if k.bar == UNIFORM else k.inertia for k in links]
    return given


def _links_of(model: Model, state: Floats) -> tuple[Link, ...]:
    """The inverse of `_keys`."""
    assert isinstance(model, LinkedModel)
    linkage, pose = model.linkage, model.described(state)
    strains = np.clip(pose.get("stretch", 0.0) / linkage.lengths, -0.95, 1e3 / linkage.lengths)
    columns = [linkage.lengths, model.per_link("mass"), pose["angle"], linkage.compliances, strains]
    links = [
        Link(length, mass, math.radians(angle), as_written(1 / give), strain)
        if give
        else Link(length, mass, math.radians(angle))
        for length, mass, angle, give, strain in np.array(columns).T.tolist()
    ]
    if isinstance(model, Compound):
        bodies = np.array([model.bodies.centres, model.bodies.inertias]).T.tolist()
        for index, (link, body) in enumerate(zip(links, bodies, strict=True)):
            if (bar := Bar.of(link.length, link.mass, *body)) != BOB:
                links[index] = replace(link, bar=bar)
    return tuple(links)
