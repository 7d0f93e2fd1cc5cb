"""Every type of pendulum, by the name that scene files use."""

from sim.core.model import Model
from sim.models.chain import Chain
from sim.models.compound import Compound
from sim.models.coupled import Coupled
from sim.models.custom.model import Custom
from sim.models.magnetic import Magnetic
from sim.models.mixed import Mixed
from sim.models.rod import Rod
from sim.models.spherical import Spherical
from sim.models.spring import Spring

MODELS: dict[str, type[Model]] = {
    model.name: model
    for model in (Chain, Rod, Spring, Mixed, Coupled, Magnetic, Compound, Spherical, Custom)
}
