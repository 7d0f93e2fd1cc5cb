"""Each registered model gets grabbing, instruments, rewind, copies and export."""

import io

import numpy as np
import pygame
import pytest

from app.cli.main import main
from sim.analysis.forces import forces_on
from sim.arrays import as_xyz, places
from sim.core.skeleton import Bars
from sim.integrate.stride import Stride, with_ledger
from sim.models.registry import MODELS
from sim.runtime.simulation import Simulation

KEYS = {
    "chain": "links = 2\nangle = 60",
    "rod": 'points = "uniform"\nangle = 60',
    "compound": "center_of_mass = [0.4, 0.7]\ninertia = [0.1, 0.02]\nangle = 60",
    "spring": "angle = 60",
    "mixed": 'stiffness = [70, "rigid"]\nangle = 60',
    "coupled": "angle = [50, 0, -20]\ntorsion = 2\nspacing = 1.2",
    "magnetic": "angle = 12\nangle_y = 5",
    "custom": """coordinates = { r = 1.1, θ = 1 }
potential = "40*(r - 1)^2"
springs = [["pivot", "bob"]]
point = [{ name = "bob", at = ["r*sin(θ)", "-r*cos(θ)"], mass = 1 }]""",
    "spherical": "angle = [50, 70]\nazimuth = [0, 30]\nazimuth_rate = 90",
}
DRIVE = "damping = 0.1\ndrag = 0.05\ndrive = { amplitude = [0.02, 0.03], frequency = 1.5 }"

pytestmark = [pytest.mark.parametrize("name", MODELS), pytest.mark.parametrize("driven", [0, 1])]


@pytest.fixture
def path(name, driven, scene_file):
    return scene_file(f'[[pendulum]]\nmodel = "{name}"\n{KEYS[name]}\n{DRIVE * driven}')


@pytest.fixture
def model(path):
    from scenes import library

    return library.load(path).models[0]


def test_it_is_held_shaken_measured_and_rewound(path, teacher_in):
    teacher = teacher_in(path, size=(1600, 900))
    for card in teacher.lab.cards:
        teacher.lab.arrangement.toggle(card)
    teacher.lab.overlays.shown |= {"velocities", "forces", "ruler", "protractor"}
    teacher.wait(1)
    teacher.look()
    teacher.lab.overlays.shown.clear()

    goal, scale = teacher.pixel(teacher.motion()), teacher.session.view.framing.camera.scale
    teacher.press(goal)
    teacher.wait(0.6)
    assert teacher.pixel(teacher.motion()) == pytest.approx(goal, abs=0.05 * scale)
    teacher.lift()
    teacher.press(teacher.pixel(teacher.motion(0)))
    teacher.drag([(0.004 * frame, 0) for frame in range(30)])
    assert teacher.motion(0)[0] > 0.06
    teacher.lift()
    teacher.wait(0.3)
    assert teacher.pendulum.energy_error().max() < 1e-7

    tick, ending = teacher.simulation.tick, teacher.motion().tolist()
    teacher.session.live.go_back(200)
    teacher.simulation.advance(tick - teacher.simulation.tick)
    assert teacher.motion().tolist() == ending

    teacher.key(pygame.K_SPACE)
    teacher.look()
    teacher.press(teacher.pixel(teacher.motion()))
    teacher.drag([teacher.motion()[:2] + 0.1])
    teacher.lift()
    assert teacher.simulation.time == 0
    teacher.look()


def test_a_crowd_moves_as_its_members_would_alone(model):
    model = model.changed(copies=300, nudge=0.01)
    simulation = Simulation([model])
    pendulum = simulation.pendulums[0]
    alone = model.copies_of(model.start(), np.array([150, 299]))
    stride = Stride(model, with_ledger(alone), 301, mount=pendulum.mount)
    while not stride.work():
        pass
    simulation.advance(301)
    expected = stride.history[-1, :, : alone.shape[1]]
    assert pendulum.every_state(0)[[150, 299]] == pytest.approx(expected, abs=1e-4)
    simulation.advance(2700)
    assert pendulum.energy_error().max() < 1e-5


def test_its_start_can_be_read_back(model):
    state = Simulation([model])
    state.advance(77)
    reached = state.pendulums[0].states[0]
    described = {key: values.tolist() for key, values in model.described(reached).items()}
    assert model.starting_from(described) == pytest.approx(reached, abs=1e-12)


def test_its_table_is_in_the_rooms_frame(path, model, capsys):
    assert main(["simulate", str(path), "--seconds", "0.3", "--every", "0.0001"]) == 0
    table = np.genfromtxt(io.StringIO(capsys.readouterr().out), delimiter=",", names=True)
    axes = "xyz"[: model.equations.dimensions]
    for axis in axes:
        speeds = np.gradient(table[f"p1_{axis}1"], table["t"])
        assert speeds[1:-1] == pytest.approx(table[f"p1_v{axis}1"][1:-1], abs=1e-4)
    if not model.skeleton.all(Bars):
        masses = enumerate(model.masses.gravitational, 1)
        kinetic = sum(m / 2 * table[f"p1_v{axis}{i}"] ** 2 for i, m in masses for axis in axes)
        assert table["p1_kinetic"] == pytest.approx(kinetic)


def test_a_link_with_a_point_mass_pulls_along_itself(model):
    if model.name == "rod" or model.name == "coupled":
        model = model.changed(**{"points": 1} if model.name == "rod" else {"torsion": 0})
    if model.name == "compound":
        model = model.changed(center_of_mass=1, inertia=0)
    simulation = Simulation([model])
    simulation.advance(70)
    points = as_xyz(places(simulation.pendulums[0].motion(0)))
    links = points[1:] - model.skeleton.hinges(points)
    pulls = as_xyz(forces_on(simulation.pendulums[0], 70).supports)
    assert np.cross(links, pulls) == pytest.approx(0, abs=1e-5)
    assert (links * pulls).any()
