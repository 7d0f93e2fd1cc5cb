"""Every type of pendulum, by the name that scene files use."""

from sim.chain import Chain
from sim.coupled import Coupled
from sim.magnetic import Magnetic
from sim.mixed import Mixed
from sim.model import Model
from sim.rod import Rod
from sim.spring import Spring

MODELS: dict[str, type[Model]] = {
    model.name: model for model in (Chain, Rod, Spring, Mixed, Coupled, Magnetic)
}
