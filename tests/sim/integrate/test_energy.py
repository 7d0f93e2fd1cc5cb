import numpy as np
import pytest

from sim.core.figure import Bounds
from sim.integrate.step_control import TooFastError
from sim.models.chain import Chain
from sim.models.compound import Compound
from sim.models.coupled import Coupled
from sim.models.magnetic import Magnetic
from sim.models.mixed import Mixed
from sim.models.rod import Rod
from sim.models.spherical import Spherical
from sim.models.spring import Spring
from sim.runtime.simulation import Simulation
from tests.helpers import path_of


def worst_error(model, seconds):
    simulation, worst = Simulation([model]), 0
    for _ in range(50):
        simulation.advance(6 * seconds)
        worst = max(worst, simulation.pendulums[0].energy_error().max())
    return worst


def test_an_hour_of_chaos():
    assert worst_error(Chain(angle=[120, 120]), 3600) <= 1e-9


HARSH = {
    "tiny links": Chain(length=1e-4, angle=[120, 120, 30]),
    "one tiny link": Chain(length=[1, 1e-3, 1], angle=[120, -60, 30]),
    "light above heavy": Chain(mass=[1e-3, 1], angle=[120, 170]),
    "heavy above light": Chain(mass=[1000, 1], angle=[179, 0]),
    "alternating masses": Chain(mass=[1, 1e-3, 1, 1e-3, 1], angle=[120, 170, 0, 20, 90]),
    "violent spin": Chain(angle=[120, 170, 0], angular_velocity=[2e4, -3e4, 1e4]),
    "spherical whip": Spherical(links=40, length=0.05, angle=100, azimuth_rate=200),
    "spherical, light above heavy": Spherical(mass=[1e-3, 1], angle=[120, 170], azimuth=[0, 70]),
    "whip": Chain(links=100, length=0.02, angle=90),
    "spinning rod": Rod(points="uniform", length=1e-3, angular_velocity=1e5),
    "stiff springs": Spring(stiffness=1e8, angle=[120, 170], stretch=1e-3),
    "through the pivot": Spring(stiffness=100, stretch=2),
    "through a neighbour": Spring(stiffness=1000, stretch=[0, 2.5]),
    "many springs": Spring(links=30, length=0.1, mass=0.05, stiffness=2000, angle=100),
    "no gravity": Chain(angle=[0, 90], angular_velocity=[400, -700], gravity=0),
    "damped": Spring(angle=[100, 20], damping=0.4, pivot=[3, 7]),
    "stiff spring between rods": Mixed(
        stiffness=["rigid", 1e7, "rigid"], mass=[1, 1e-3, 1], angle=120
    ),
    "violent shake": Chain(angle=[120, 170], drive={"amplitude": [0.1, 0.3], "frequency": 40}),
    "bobs that cross": Coupled(spacing=0.1, stiffness=1e3, torsion=1, angle=[170, -170, 900]),
    "magnets at a hair's gap": Magnetic(gap=1e-3, strength=0.1, angle=9, angle_y=4),
    "light bar above heavy": Compound(mass=[1e-4, 1], inertia=[0, 1e-4], angle=[120, 170]),
    "whip of bars": Compound(links=50, length=0.04, angle=90),
    "shaken counterweights": Compound(
        center_of_mass=[-2, 1.5, 0],
        angle=[60, 170, -40],
        damping=0.3,
        friction=0.05,
        drive={"amplitude": [0.1, 0.3], "frequency": 3},
    ),
    "joint friction": Chain(links=12, length=0.1, angle=100, friction=0.01, damping=0.1),
}


@pytest.mark.parametrize("name", HARSH)
def test_energy_balances_from_harsh_starts(name):
    assert worst_error(HARSH[name], 10) <= 1e-6


def test_the_error_figure_notices_lost_energy():
    (pendulum,) = Simulation([Chain(angle=90)]).pendulums
    pendulum.states[0, 0] = 0
    assert pendulum.energy_error() == pytest.approx([1])


@pytest.mark.parametrize("kind", [Chain, Rod, Spring, Compound])
def test_damping_slows_every_mass_at_its_stated_rate(kind):
    extra = (
        {"stretch_rate": 0.01, "stiffness": 1e-6} if kind is Spring else {"angular_velocity": 90}
    )
    model = kind(gravity=0, damping=0.7, mass=3, **extra)
    times, states = path_of(model, 3, 0.5)
    speeds = np.hypot(*model.motion(states)[:, -1, 2:].T)
    assert speeds / speeds[0] == pytest.approx(np.exp(-0.7 * times), abs=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        Chain(angle=[80, 20], mass=[1, 5], pivot=[2, 1]),
        Chain(links=5, angle=70),
        Rod(points="uniform", angle=120),
        Compound(angle=[70, 100], mass=[1, 3]),
        Spring(angle=[90, 40], stretch=0.3),
        Spring(angular_velocity=200, gravity=0),
    ],
)
def test_the_envelope_holds_the_motion_without_much_to_spare(model):
    box = model.envelope(model.start())
    seen = Bounds.around(model.motion(path_of(model, 200, 0.02)[1])[..., :2])
    assert box.padded(1e-9).contains(seen)
    assert box.width < 1.5 * seen.width


def test_a_long_chain_falls_from_level_and_whips_without_overflowing():
    simulation = Simulation([Chain(links=450, length=2 / 450, angle=90)])
    simulation.advance(3000)
    assert simulation.pendulums[0].energy_error().max() < 1e-7


def test_motion_too_fast_to_follow_is_refused_by_name():
    frantic = Chain(gravity=1e4, length=1e-6, mass=[1e-6, 1e6], angle=[1e-3, 0])
    with pytest.raises(TooFastError, match=r"pendulum 2: after .*e-0. s, it moves too fast"):
        Simulation([Chain(gravity=1e4), frantic]).advance(1)


def test_what_a_fast_drive_dissipates_is_booked_even_if_nothing_swings():
    model = Chain(damping=2, drive={"amplitude": [0, 0.001], "frequency": 900})
    simulation = Simulation([model])
    simulation.advance(300)
    mean_square_speed = (0.001 * 2 * np.pi * 900) ** 2 / 2
    assert simulation.pendulums[0].damping_work[0] == pytest.approx(-2 * mean_square_speed)
