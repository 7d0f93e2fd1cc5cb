import numpy as np
import pygame
import pytest

from app.cli.main import main
from app.live.crowd_limiter import CrowdLimiter
from app.live.playback import Playback
from app.live.readings import readings
from app.live.scene import LiveScene
from assets.catalogue import Catalogue
from render.raster.color_scale import NEVER, ramp
from render.ticks import degree_ticks
from scenes import library
from tests.helpers import Visitor, pixels_of


@pytest.fixture
def visitor():
    visitor = Visitor("chaos-map", size=(700, 400))
    yield visitor
    visitor.player.close()


def on_map(visitor, across, down):
    plot = visitor.session.view.map.panel.plot
    return plot.left + int(across * plot.width), plot.top + int(down * plot.height)


@pytest.mark.parametrize("place", [(0.93, 0.3), (0.1, 0.08), (0.2, 0.6), (0.7, 0.95)])
def test_pointing_poses_and_a_click_flips_when_the_map_says(visitor, place):
    view, (x, y) = visitor.session.view.map, on_map(visitor, *place)
    visitor.move((x, y))
    visitor.wait(0.5)
    expected = [360 * place[0] - 180, 180 - 360 * place[1], 0, 0]
    assert np.degrees(visitor.pendulum.states[0]) == pytest.approx(expected, abs=1.2)
    visitor.press((x, y))
    visitor.lift()
    for step in range(240):  # wandering over the map does not end the run
        visitor.move((x - step % 2 - 10, y))
        visitor.wait(1 / 60)
    assert view.job.wait(60)
    on_the_map = view.job.map.times[y - view.panel.plot.top, x - view.panel.plot.left]
    assert view.watch.seen.seconds == pytest.approx(on_the_map, abs=1e-4)
    assert view.watch.predicted == pytest.approx(on_the_map, abs=1e-4)
    visitor.wait(0.6)
    assert view.is_aiming


def test_zoom_keeps_its_place_cancels_stale_work_and_stops_at_a_billionth(visitor):
    view, pixel = visitor.session.view.map, on_map(visitor, 0.83, 0.21)
    first, angles = view.job, view.point_at(pixel)
    visitor.move(pixel)
    for _ in range(60):
        visitor.send(pygame.MOUSEWHEEL, precise_y=1)
        visitor.wait(1 / 60)
    assert first.map.is_cancelled
    assert view.patch.span == pytest.approx(2e-9 * np.pi)
    assert view.point_at(pixel) == pytest.approx(angles, abs=1e-12)
    visitor.press(pixel)
    visitor.move((pixel[0] - 40, pixel[1] + 9))
    visitor.lift()
    visitor.look()
    assert view.point_at(visitor.last) == pytest.approx(angles, abs=1e-12)
    visitor.key(pygame.K_f)
    assert view.patch.span == 2 * np.pi


def test_axis_labels_tell_their_ticks_apart_at_any_depth():
    assert [label for _, label in degree_ticks(-180, 180, 4)] == ["−180", "−90", "0", "90", "180"]
    for value, label in degree_ticks(123.4567890, 123.4567894, 4):
        assert float(label) == pytest.approx(value, abs=1e-12)


def test_the_colour_scale_rises_in_lightness():
    colors = ramp(np.linspace(0, 1, 30))[:, None] >> np.array([16, 8, 0], np.uint32) & 255
    assert (np.diff((colors / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]) > 0).all()


def test_the_map_command_writes_an_array_and_the_same_picture(tmp_path):
    for name in ("map.npy", "map.png"):
        arguments = [
            "map",
            "double",
            "--size",
            "45x30",
            "--seconds",
            "4",
            "-o",
            str(tmp_path / name),
        ]
        assert main(arguments) == 0
    times, image = np.load(tmp_path / "map.npy"), pixels_of(pygame.image.load(tmp_path / "map.png"))
    assert times.shape == (30, 45)
    assert 0 < times.min() < times[np.isfinite(times)].max() <= 4
    assert np.array_equal((image == NEVER).all(axis=-1).T, np.isinf(times))


def test_only_a_two_link_chain_has_a_map(tmp_path, capsys, scene_file):
    assert main(["map", "triple", "-o", str(tmp_path / "map.png")]) == 2
    assert main([str(scene_file('instruments = ["map"]\n[[pendulum]]\nmodel = "rod"'))]) == 2
    assert capsys.readouterr().err.count("links = 2") == 2


def test_npz_holds_every_copy_and_agrees_with_the_csv(tmp_path, scene_file):
    chain = '[[pendulum]]\nmodel = "chain"\nangle = [100, 30]\nnudge = 0.01\ncopies = '
    scene = scene_file(f"{chain}1001\n{chain.replace('0.01', '5')}3")
    for name in ("all.npz", "first.csv"):
        timing = ["--seconds", "0.5", "--every", "0.071"]
        assert main(["simulate", str(scene), *timing, "-o", str(tmp_path / name)]) == 0
    first = np.genfromtxt(tmp_path / "first.csv", delimiter=",", names=True)
    with np.load(tmp_path / "all.npz") as data:
        assert np.array_equal(data["t"], first["t"])
        assert data["p1_position"].shape == data["p1_velocity"].shape == (9, 1001, 2, 2)
        assert np.array_equal(data["p1_velocity"][:, 0, 1, 1], first["p1_vy2"])
        assert data["p1_position"][:, ::500] == pytest.approx(data["p2_position"], abs=1e-7)


def test_an_output_too_large_for_memory_is_refused_before_it_starts(tmp_path, capsys):
    assert main(["simulate", "butterfly", "--seconds", "1e6", "-o", str(tmp_path / "x.npz")]) == 2
    assert "--every" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_slow_machine_shows_fewer_members_and_says_how_many():
    visitor = Visitor("butterfly", size=(320, 200))
    playback, times = visitor.session.playback, [0.0]

    def clock():  # a slice takes 30 ms for every 100,000 members
        times[0] += 3e-7 * len(visitor.pendulum.crowd.members)
        return times[0]

    playback.clock = clock
    visitor.wait(6)
    members = len(visitor.pendulum.crowd.members)
    assert 2000 < members < 30_000
    assert visitor.session.hud.statuses(playback) == [f"Showing {members:,} of 100,000"]


@pytest.mark.parametrize(("interval", "is_trimmed"), [(1 / 30, False), (1 / 60, True)])
def test_thirty_frames_a_second_are_late_only_if_more_were_due(interval, is_trimmed):
    """The physics and the drawing take two thirds of the time."""
    scene = library.find("butterfly")
    live, playback = (
        LiveScene(scene.with_models([scene.models[0].changed(copies=20_000)])),
        Playback(False),
    )
    playback.follow_display(interval)
    limiter = CrowdLimiter(live, playback)
    for _ in range(170):
        live.simulation.advance(10)
        playback.seconds_spent += 0.011
        limiter.update(1 / 30, 0.011)
    assert (len(live.simulation.pendulums[0].crowd.members) < 20_000) == is_trimmed


def test_the_crowd_starts_as_one_and_is_drawn_as_a_coloured_cloud():
    visitor = Visitor("butterfly")
    visitor.session.live.simulation.pendulums[0].limit(5000)
    assert (
        np.ptp(visitor.pendulum.cloud(1).tips.at(), axis=1).max()
        * visitor.session.view.framing.camera.scale
        < 1
    )
    lit = (visitor.look().max(axis=-1) > 60).sum()
    visitor.simulation.advance(4000)
    assert (visitor.look().max(axis=-1) > 60).sum() > lit + 20_000
    visitor.press(visitor.pixel(visitor.pendulum.cloud(1).tips.at()[:, 1234]))
    assert visitor.pendulum.hands


def test_twins_show_their_distance():
    live = Visitor("twins").player.session.live
    assert readings(live, Catalogue())[-1].value == "1.00 µm"
