import numpy as np
import pytest

from scenes import library
from sim.analysis.quantities import COLUMNS
from sim.analysis.section import fill
from sim.core.skeleton import PIVOT
from sim.forcing.mount import Mount
from sim.models.chain import Chain
from sim.models.mixed import Mixed
from sim.models.rod import Rod
from sim.runtime.commands import Edit, Grab, Move, Release
from sim.runtime.simulation import Simulation
from tests.helpers import path_of
from tests.oracles import particles_slope, solve

DRIVE = {"amplitude": [0.06, 0.11], "frequency": 1.7}


def tilt_from_upright(model, states):
    return 180 - np.abs(np.degrees(model.angles(states)))


def test_motion_and_the_drives_work_match_particles_in_the_rooms_frame():
    model = Mixed(
        length=[0.8, 0.6], mass=[1, 0.4], stiffness=["rigid", 50], angle=[70, 10], damping=0.3,
        drive=DRIVE,
    )  # fmt: skip
    simulation = Simulation([model])
    pendulum = simulation.pendulums[0]
    start = pendulum.motion(0)[1:]
    links = [(None, 0, 0, 0.8, None), (0, 0, 1, 0.6, 50)]
    slope = particles_slope([1, 0.4], links, 9.81, 0.3, ((0.06, 0.11), 1.7))
    expected = solve(slope, [*start[:, :2].flat, *start[:, 2:].flat, 0], 2).y[:, -1]
    opening = model.energy(pendulum.states, pendulum.shift()).total
    simulation.advance(600)
    end = pendulum.motion(0)[1:]
    assert [*end[:, :2].flat, *end[:, 2:].flat] == pytest.approx(expected[:-1], abs=1e-8)
    assert pendulum.drive_work == pytest.approx(expected[-1], abs=1e-8)
    gain = model.energy(pendulum.states, pendulum.shift()).total - opening
    assert gain == pytest.approx(pendulum.drive_work + pendulum.damping_work, abs=1e-9)


@pytest.mark.parametrize(("margin", "stands"), [(1.1, True), (0.9, False)])
@pytest.mark.parametrize(("model", "length"), [(Chain(), 1), (Rod(points="uniform"), 2 / 3)])
def test_upright_is_stable_just_past_kapitzas_threshold(model, length, margin, stands):
    frequency = margin * np.sqrt(2 * 9.81 * length) / 0.02 / (2 * np.pi)
    model = model.changed(angle=178, drive={"amplitude": [0, 0.02], "frequency": frequency})
    assert (tilt_from_upright(model, path_of(model, 8, 0.1)[1]).max() < 30) == stands


@pytest.mark.parametrize("name", ["kapitza", "inverted-triple"])
def test_a_scene_stands_until_its_drive_is_switched_off(name):
    (model,) = library.find(name).models
    simulation = Simulation([model])
    pendulum = simulation.pendulums[0]
    simulation.advance(300 * 120)
    assert tilt_from_upright(model, pendulum.states).max() < 2
    before = pendulum.motion(0)
    simulation.send(Edit(simulation.tick, 0, model.changed(**{"drive.running": False})))
    assert pendulum.motion(0) == pytest.approx(before, abs=1e-9)
    simulation.advance(900)
    assert tilt_from_upright(model, pendulum.path).max() > 170
    assert not pendulum.shift().any()
    assert pendulum.energy_error().max() < 1e-8


def test_a_swing_grows_at_mathieus_rate():
    rate = np.sqrt(9.81)
    drive = {"amplitude": [0, 0.01], "frequency": rate / np.pi, "phase": 90}
    model = Chain(angle=0.01, drive=drive)
    times, states = path_of(model, 120, 0.05)
    size = np.log(np.hypot(states[:, 0], states[:, 1] / rate))
    assert np.polyfit(times[1200:], size[1200:], 1)[0] == pytest.approx(0.01 * rate, rel=0.03)
    (scene,) = library.find("swing").models
    assert np.degrees(path_of(scene, 30, 0.05)[1][:, 0]).max() > 40


def test_the_wave_realigns_after_a_minute_and_not_before():
    angles = [np.degrees(path_of(m, 60, 10)[1][:, 0]) for m in library.find("wave").models]
    assert len(angles) >= 15
    assert np.array(angles)[:, -1] == pytest.approx(35, abs=1e-6)
    assert np.ptp(angles, axis=0)[1:-1].min() > 40


def test_the_section_of_a_driven_pendulum_is_taken_once_a_cycle():
    (model,) = library.find("driven-chaos").models
    batches = (rows for _, _, rows in fill(model, model.start()) if rows is not None)
    rows = np.concatenate([next(batches) for _ in range(100)])
    dots = rows[:, [COLUMNS["angle1"], COLUMNS["rate1"]]]
    onward = model.changed(angle=dots[0, 0].item(), angular_velocity=dots[0, 1].item())
    assert np.degrees(path_of(onward, 4, 4)[1][1]) == pytest.approx(dots[3], abs=1e-6)  # 3 cycles
    assert len(np.unique(rows[:, COLUMNS["angle1"]].round(2))) > 0.9 * len(rows) > 300


def test_the_phase_is_sharp_after_sixty_days():
    mount, later = Mount.of(Chain(drive={**DRIVE, "frequency": 71}), 0), 300 * 86400 * 60
    assert mount.at(later + 7, 1e-3) == pytest.approx(mount.at(7, 1e-3), abs=1e-12)


def test_a_pivot_follows_the_hand_smoothly_and_goes_home():
    simulation = Simulation([Chain(links=2, pivot=[1, 2])])
    pendulum, path = simulation.pendulums[0], []
    simulation.send(Grab(0, 7, 0, PIVOT))
    for frame in range(60):
        simulation.send(Move(simulation.tick, 7, (1 + min(frame / 30, 1), 2), 12))
        simulation.advance(5)
        path += list(pendulum.shift_path)
    x, _, vx, _ = np.array(path).T
    assert x[-1] == pytest.approx(1, abs=1e-4)
    assert np.gradient(x, 1 / 300)[1:-1] == pytest.approx(vx[1:-1], abs=0.01)
    assert np.abs(pendulum.states).max() > 0.1
    simulation.send(Release(simulation.tick, 7))
    simulation.advance(300)
    assert pendulum.motion(0)[0].tolist() == [1, 2, 0, 0]
    gain = pendulum.model.energy(pendulum.states).total - pendulum.model.resting_energy
    assert pendulum.drive_work == pytest.approx(gain, abs=1e-6)


def test_the_section_waits_out_a_long_transient():
    model = Chain(angle=20, damping=0.002, drive={"amplitude": [0.02, 0], "frequency": 1})
    batches = (rows for _, _, rows in fill(model, model.start()) if rows is not None)
    rows = np.concatenate([next(batches) for _ in range(20)])
    assert np.ptp(rows[:, COLUMNS["angle1"]]) < 0.01
