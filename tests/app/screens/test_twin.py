import itertools
import threading
import time

import numpy as np
import pygame
import pytest

import assets
from app.cli.main import main
from app.fitting import twin as fitting
from app.session.rules import Rules
from render.ui.widgets import Note
from scenes import library
from tests import recordings
from tests.helpers import Teacher

LENGTH = 0.6
SIZES = [(800, 600), (1024, 768), (1280, 720), (600, 800), (720, 1280), (3840, 2160)]


class Experimenter(Teacher):
    @property
    def screen(self):
        return self.player.screens["twin"]

    @property
    def widgets(self):
        stage = self.screen.stage
        placed = [*self.screen.dock.placed, *stage.edges.placed, *stage.message.placed]
        return [each.widget for each in placed]

    @property
    def words(self):
        return " ".join(getattr(each, "words", "") for each in self.widgets)

    @property
    def results(self):
        shown = (each for each in self.widgets if hasattr(each, "uncertainty"))
        return [float(each.value.split()[0]) for each in shown]

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))
        self.finish()

    def finish(self):
        self.wait(1 / 60)
        while job := self.screen.study.job:
            while not job.outcome:
                time.sleep(0.01)
            self.wait(1 / 60)
        self.look()

    def tap(self, *keys):
        for key in keys:
            self.wait(1 / 60)
            self.click(self.screen.dock.find(key).place.center)

    def label(self, name):
        return self.screen.dock.find(f"choose.{name}").widget.label

    def on_plot(self, seconds):
        plots = self.screen.plots
        return plots.x_of(seconds), plots.frame.top + 5


def write(path, headings, *columns):
    np.savetxt(path, np.column_stack(columns), "%.5f", ",", header=headings, comments="")
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, times = tmp_path_factory.mktemp("recordings"), np.arange(0, 10, 0.04)
    noise = np.random.default_rng(1).normal(size=(2, len(times)))
    angle = np.degrees(recordings.pendulum(times, LENGTH, 40, viscous=0.1).place) + 0.1 * noise[0]
    other = 20 * np.cos(7 * times) + 0.1 * noise[1]
    write(folder / "swing.csv", "time (s),angle (deg),sound (V)", times, angle, noise[1])
    write(folder / "two.csv", "time (s),left (m/s),right (m/s)", times, angle / 50, other / 50)
    (folder / "broken.csv").write_text("no numbers\nhere\n")
    return folder


@pytest.fixture(scope="module")
def fits():
    return {}


@pytest.fixture
def gate(monkeypatch, fits):
    """Each fit is made once for all the tests, and waits while this is cleared."""
    gate, twin_of = threading.Event(), fitting.twin_of

    def shared(recording, request, report):
        while not gate.wait(0.005):
            report(0.5)
        if (key := (recording.path, request)) not in fits:
            fits[key] = twin_of(recording, request, report)
        return fits[key]

    gate.set()
    monkeypatch.setattr(fitting, "twin_of", shared)
    return gate


@pytest.fixture
def user(gate):
    user = Experimenter("double", size=(1024, 768))
    yield user
    user.player.close()


@pytest.fixture
def fitted(user, files):
    user.drop(files / "swing.csv")
    return user


def test_a_dropped_recording_gets_a_twin_that_keeps_step_and_then_begins_again(fitted):
    assert fitted.results == pytest.approx([recordings.small_period(LENGTH), LENGTH], rel=2e-3)
    assert fitted.label("signal") == "Signal: angle (deg)"
    fitted.key(pygame.K_UP)
    fitted.key(pygame.K_UP)
    fitted.wait(2.1)
    assert "Together for 8 s" in fitted.words
    pair, signal = fitted.screen.pair, fitted.screen.plots.traces.signal
    times, angles = pair.readings.T
    assert angles == pytest.approx(np.interp(times, *signal.T), abs=0.6)
    fitted.wait(0.5)
    assert pair.time < 1
    assert (fitted.look() == fitted.look()).all()


def test_pressing_the_plot_restarts_the_twin_from_that_moment(fitted):
    fitted.click(fitted.on_plot(6))
    pair = fitted.screen.pair
    assert pair.began == pytest.approx(6, abs=0.03)
    recorded = np.interp(pair.time, *fitted.screen.plots.traces.signal.T)
    angle = pair.live.simulation.pendulums[0].states[0, 0]
    assert np.degrees(angle) == pytest.approx(recorded, abs=1)
    fitted.key(pygame.K_RETURN)
    fitted.key(pygame.K_LEFT)
    assert pair.began == pytest.approx(6 - pair.period, abs=0.1)


def test_a_handle_sets_the_span_and_escape_cancels_the_new_fit(fitted, gate):
    before = fitted.label("span")

    def drag_the_start():
        fitted.press(fitted.on_plot(fitted.screen.plots.span[0]))
        fitted.move(fitted.on_plot(3))
        fitted.wait(1 / 60)
        fitted.lift()
        fitted.wait(1 / 60)

    gate.clear()
    drag_the_start()
    assert "Finding its twin" in fitted.words
    fitted.key(pygame.K_ESCAPE)
    fitted.wait(1 / 60)
    assert (fitted.label("span"), fitted.screen.study.job) == (before, None)
    gate.set()
    drag_the_start()
    fitted.finish()
    assert fitted.screen.pair.began == pytest.approx(3, abs=0.06)


def test_a_length_gives_g(fitted):
    fitted.tap("choose.more", "choose.length", "pad.0", "pad.ok")
    assert fitted.screen.dock.refusal
    fitted.tap("pad..", "pad.6", "pad.ok")
    fitted.finish()
    assert fitted.results[1] == pytest.approx(9.81, rel=2e-3)


def test_a_length_in_centimetres_gets_a_warning_that_fits_the_window(fitted):
    fitted.tap("choose.more", "choose.length", "pad.6", "pad.0", "pad.ok")
    fitted.finish()
    assert "Far from the Earth's g" in fitted.words
    fitted.tap("choose.more")
    for language, fitted.size in itertools.product(("en", "fr", "ja"), SIZES):
        fitted.session.words.switch(language)
        fitted.wait(1 / 60)
        assert_tidy(fitted)


def test_the_twin_can_be_thrown_and_saved(fitted):
    pair = fitted.screen.pair
    pendulum = pair.live.simulation.pendulums[0]
    fitted.press(tuple(pair.framing.camera.to_pixels(pendulum.motion(0)[-1][:2])))
    fitted.move(tuple(pair.framing.camera.to_pixels(np.array([LENGTH, 0]))))
    fitted.wait(0.6)
    assert pendulum.states[0, 0] > 1.2
    assert "The twin is yours" in fitted.words
    fitted.lift()
    fitted.tap("do.save")
    fitted.key(pygame.K_RETURN)
    (path,) = fitted.session.capture.close()
    model = library.load(path).models[0]
    assert (path.name, model.number("constants.L")) == ("swing.toml", pytest.approx(LENGTH, 2e-3))
    assert np.degrees(model.start()[0]) == pytest.approx(40, abs=2)


def test_a_lab_key_opens_the_twin_as_a_scene_and_y_comes_back(fitted):
    pair = fitted.screen.pair
    fitted.key(pygame.K_e)
    assert (fitted.screen, fitted.session.live.scene.name) == (None, "swing")
    assert "energy" in fitted.lab.arrangement.opened
    fitted.key(pygame.K_y)
    assert fitted.screen.pair is pair


def test_what_does_not_fit_shows_its_signal_and_no_numbers(fitted):
    fitted.tap("choose.signal", "choose.signal.3")
    fitted.finish()
    assert "This does not fit" in fitted.words
    assert (fitted.results, fitted.screen.pair) == ([], None)
    assert fitted.screen.dock.find("plots")
    fitted.tap("choose.signal.auto")
    fitted.finish()
    assert fitted.results


def test_faults_are_explained_in_the_windows_terms(user, files):
    user.drop(files / "two.csv")
    assert "choose one with “Signal”." in user.words
    assert [curve.label for curve in user.screen.plots.plots[0].curves] == [
        "left (m/s)",
        "right (m/s)",
    ]
    for name in ("broken.csv", "missing.csv"):
        user.drop(files / name)
        assert "This file cannot be read" in user.words
        assert str(files) not in user.words
        for key in (pygame.K_SPACE, pygame.K_r, pygame.K_x, pygame.K_l, pygame.K_BACKSPACE):
            user.key(key)
    user.tap("do.close")
    assert not user.screen


def test_a_build_is_untouched_by_a_recording(user, files):
    user.key(pygame.K_w)
    user.wait(1 / 60)
    editor = user.session.editor
    draft, tick = editor.draft, user.simulation.tick
    user.drop(files / "swing.csv")
    for key in (pygame.K_SPACE, pygame.K_DELETE, pygame.K_r, pygame.K_w, pygame.K_ESCAPE):
        user.key(key)
        user.wait(1 / 60)
    assert user.player.screens.main is user.player.screens["build"]
    assert (user.session.editor, editor.draft, user.simulation.tick) == (editor, draft, tick)


def test_escape_leaves_a_first_fit_and_y_takes_it_up_again(user, files, gate):
    gate.clear()
    user.send(pygame.DROPFILE, file=str(files / "swing.csv"))
    user.look()
    user.key(pygame.K_ESCAPE)
    assert not user.screen
    gate.set()
    user.key(pygame.K_y)
    user.finish()
    assert "swing" in user.words
    assert user.results


def test_an_exhibit_opens_no_recording(user, files):
    user.session.rules = Rules(is_locked=True)
    user.send(pygame.DROPFILE, file=str(files / "swing.csv"))
    user.key(pygame.K_y)
    assert not user.screen


def test_the_command_line_names_one_recording_that_exists(files, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr("app.shell.compilers.Compilers.__init__", lambda self: None)
    monkeypatch.setattr("app.shell.compilers.Compilers.close", lambda self: None)
    monkeypatch.setattr("app.cli.play.play", lambda *given: opened.append(given[-1]))
    assert main([str(files / "swing.csv")]) == 0
    assert opened == [files / "swing.csv"]
    assert main([str(files / "missing.csv")]) == 2
    assert main([str(files / "swing.csv"), str(files / "two.csv")]) == 2
    assert "one recording at a time" in capsys.readouterr().err


@pytest.fixture
def example(user, files, monkeypatch):
    """The first seconds of the bundled one, which fit sooner."""
    path = files / assets.EXAMPLE_RECORDING.name
    if not path.exists():
        lines = assets.EXAMPLE_RECORDING.read_text("utf-8").splitlines(keepends=True)
        path.write_text("".join(lines[: len(lines) * 2 // 5]), "utf-8")
    monkeypatch.setattr(assets, "EXAMPLE_RECORDING", path)
    user.key(pygame.K_y)
    user.finish()
    return user


def test_y_opens_a_simulated_double_pendulum_whose_twin_parts_from_it(example):
    assert "A simulated recording" in example.words
    assert len(example.results) == 2
    pair = example.screen.pair
    pair.live.place(0, pair.live.simulation.starts[0] + 0.02)
    example.wait(0.2)
    assert "Together" in example.words
    for _ in range(3):
        example.key(pygame.K_UP)
    example.wait(0.7)
    assert "They parted after" in example.words
    example.tap("do.restart")
    assert "Together" in example.words


def assert_tidy(user):
    screen = user.screen
    style, window = screen.dock.style, pygame.Rect((0, 0), user.size)
    placed = [*screen.dock.placed, *screen.stage.edges.placed, *screen.stage.message.placed]
    for widget, place, clip in placed:
        assert window.contains(place), widget
        assert clip.inflate(2, 2).contains(place), widget
        assert widget.height(style, place.width) <= place.height + 1, widget
    for one, other in itertools.combinations(placed, 2):
        assert not one.place.colliderect(other.place), (one.widget, other.widget)
    if screen.pair:
        assert min(screen.stage.room.size) >= 0.3 * min(user.size)
    else:
        assert any(isinstance(each.widget, Note) for each in screen.stage.message.placed)


@pytest.mark.parametrize("name", [None, "swing.csv", "two.csv", "broken.csv"])
def test_nothing_overlaps_or_is_cut_off(example, files, name):
    if name:
        example.drop(files / name)
    for language, example.size in itertools.product(("en", "fr", "ja"), SIZES):
        example.session.words.switch(language)
        example.wait(1 / 60)
        assert_tidy(example)
