"""One pendulum as the builder holds it, and its way to and from a model."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeGuard

import numpy as np

from scenes.scene import Entry
from sim.arrays import Floats, Point, as_point, direction
from sim.core.linkage import LinkedModel
from sim.core.model import Model
from sim.core.parameter import Shape
from sim.models.registry import MODELS

EDITABLE = ("chain", "spring", "mixed")


def is_editable(model: Model) -> TypeGuard[LinkedModel]:
    return model.name in EDITABLE


@dataclass(frozen=True)
class Link:
    """A rod or a spring, with the mass at its end."""

    length: float
    mass: float
    angle: float
    """In radians."""
    stiffness: float | None = None
    """None for a rod."""
    strain: float = 0.0
    is_tuned: bool = True
    """Whether someone chose the stiffness. If not, it may rise to bear a growing load."""

    @property
    def span(self) -> float:
        return self.length * (1 + self.strain)


@dataclass(frozen=True)
class DraftPendulum:
    origin: Entry
    """Supplies all that the builder does not edit, and the scale for what it does."""
    pivot: Point
    links: tuple[Link, ...]
    """Empty for a pendulum that cannot be edited."""

    @classmethod
    def of(cls, entry: Entry, state: Floats) -> "DraftPendulum":
        """At rest in the pose of `state`."""
        model = entry.model
        if not is_editable(model):
            return cls(entry, as_point(model.pivot), ())
        linkage, pose = model.linkage, model.described(state)
        strains = np.clip(pose.get("stretch", 0.0) / linkage.lengths, -0.95, 1e3 / linkage.lengths)
        columns = [
            linkage.lengths,
            model.masses.gravitational,
            pose["angle"],
            linkage.compliances,
            strains,
        ]
        links = (
            Link(length, mass, math.radians(angle), _inverse(give), strain if give else 0.0)
            for length, mass, angle, give, strain in np.array(columns).T.tolist()
        )
        return cls(entry, as_point(model.pivot), tuple(links))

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
        model = self.origin.model
        return float(np.median(model.linkage.lengths)) if is_editable(model) else model.span

    @cached_property
    def usual_mass(self) -> float:
        return float(np.median(self.origin.model.masses.gravitational))

    @cached_property
    def firmness(self) -> Floats:
        """For each link, the stiffness at which its load would double its length."""
        lengths, masses = np.array([(link.length, link.mass) for link in self.links]).T
        loads = max(self.origin.model.gravity, 1.0) * np.cumsum(masses[::-1])[::-1]
        return np.asarray(loads / lengths)

    @cached_property
    def entry(self) -> Entry:
        """With the simplest model that fits. Raises FaultsError if that model refuses."""
        if not self.links:
            return self.origin
        old, links = self.origin.model, self.links
        springs = sum(link.stiffness is not None for link in links)
        kind = MODELS["chain" if not springs else "spring" if springs == len(links) else "mixed"]
        dropped = {"links"} | {
            parameter.key
            for parameter in old.parameters
            if parameter.shape is Shape.PER_LINK
            or all(parameter.key != other.key for other in kind.parameters)
        }
        given: dict[str, object] = {k: v for k, v in old.given.items() if k not in dropped}
        given |= {
            "pivot": list(self.pivot),
            "length": [link.length for link in links],
            "mass": [link.mass for link in links],
            "angle": [round(math.degrees(link.angle), 9) for link in links],
        }
        if springs:
            given["stiffness"] = [link.stiffness or "rigid" for link in links]
            given["stretch"] = [link.strain * link.length for link in links]
        return replace(self.origin, model=kind(**given))


def _inverse(compliance: float) -> float | None:
    """Rounded, so that a stiffness comes back as it was written."""
    return float(f"{1 / compliance:.12g}") if compliance else None
