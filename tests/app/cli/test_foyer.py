"""Tours, loops and the museum's look in `record`, judged from the files that it writes."""

import itertools
import time

import numpy as np
import pytest

from app.cli.main import main
from app.game.records import Records
from app.kiosk.touring import film
from tests.app.cli.test_record import recorded

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")

LOGO = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#0f0"/></svg>'  # noqa: E501
SMALL = ("--size", "256x160")


def hanging(color, more=""):
    return f'title = ""\n{more}\n[[pendulum]]\nmodel = "chain"\nangle = 20\ncolor = "{color}"\n'


@pytest.fixture
def museum(tmp_path):
    def make(text="", scenes='["red.toml", "blue.toml"]'):
        (folder := tmp_path / "museum").mkdir(exist_ok=True)
        (folder / "logo.svg").write_text(LOGO)
        (folder / "red.toml").write_text(hanging("#ff0000", "[tour]\nthrow = 99"))
        (folder / "blue.toml").write_text(hanging("#0000ff", "[tour]\nthrow = 99"))
        (folder / "exhibit.toml").write_text(
            f'logo = "logo.svg"\nlanguages = ["fr", "en"]\nscenes = {scenes}\n{text}'
        )
        return folder

    return make


def amount_of(channel, pictures):
    """How much of one pure colour each picture has."""
    levels = np.asarray(pictures, int)
    others = np.delete(levels, channel, axis=-1).max(axis=-1)
    return (levels[..., channel] - others - 25).clip(0).sum(axis=(-1, -2))


def test_a_tour_shows_each_scene_for_its_time_and_dissolves(museum, tmp_path):
    folder = museum("scene_seconds = 2\n[scene.blue]\nseconds = 3")
    _, frames = recorded(tmp_path / "a.mp4", folder, "--fps", 10, *SMALL)
    red, logo, blue = (amount_of(channel, frames) for channel in range(3))
    assert len(frames) == 50
    assert not blue[:21].any()
    assert 0 < red[25] < 0.8 * red[20]
    assert 0 < blue[27] < 0.8 * blue[32]
    assert not red[32:].any()
    assert logo.min() > 0.9 * logo.max() > 0


def test_a_tour_has_later_starts_and_the_hand_but_no_ripple(museum, tmp_path):
    folder = museum("scene_seconds = 6", '["own.toml"]')

    def picture(cues, seconds):
        (folder / "own.toml").write_text(hanging("#ff0000", f"[view]\nheight = 3\n[tour]\n{cues}"))
        return recorded(tmp_path / "a.png", folder, "--seconds", seconds, *SMALL)

    late, waited = picture("start = 1\nthrow = 99", 0.5), picture("throw = 99", 1.5)
    assert np.abs(late - waited).max() < 10
    assert np.abs(late - picture("throw = 99", 0.5)).max() > 100
    white = [(each.min(axis=-1) > 190).sum() for each in (waited, picture("throw = 0", 1.5))]
    assert white[1] > white[0] + 100


def test_a_tour_is_the_same_on_a_slow_computer_and_reads_no_scores(museum, tmp_path, monkeypatch):
    folder = museum("scene_seconds = 2", '["double", "stars", "magnets"]')
    arguments = (folder, "--fps", 5, *SMALL)
    _, first = recorded(tmp_path / "a.gif", *arguments)
    clock = itertools.count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(clock))
    monkeypatch.setattr("app.live.playback.PHYSICS_SHARE", 1e-4)
    monkeypatch.setattr(Records, "daily", None)
    _, second = recorded(tmp_path / "b.gif", *arguments)
    assert np.array_equal(first, second)


def test_the_hand_builds_a_pendulum_and_plays_it(museum, tmp_path, monkeypatch):
    seen, close = [], film.TourFilm.close
    monkeypatch.setattr(film.TourFilm, "close", lambda it: (seen.append(it._session), close(it)))
    recorded(tmp_path / "a.png", museum("scene_seconds = 14", '["build"]'), "--size", "640x480")
    assert seen[0].editor.played
    assert seen[0].live.scene.models[0].links == 3


def test_one_scene_takes_the_exhibits_version_look_and_language(museum, tmp_path):
    words = '[scene.red]\ntitle = { en = "", fr = "Un très long titre" }'
    folder = museum(f'theme = "light"\n{words}')

    def picture(*more):
        return recorded(
            tmp_path / "a.png", "red", "--exhibit", folder, "--seconds", 0, *SMALL, *more
        )

    def has_title(picture):
        return np.ptp(picture[:60, :30]) > 100

    usual = picture()
    assert (has_title(usual), usual.mean() > 200) == (True, True)
    assert amount_of(0, usual) > 0 < amount_of(1, usual)
    assert not has_title(picture("--lang", "en"))
    assert has_title(picture("--set", "angle=90"))
    assert not has_title(picture("--set", 'title=""'))
    assert picture("--theme", "dark").mean() < 50
    assert not amount_of(1, picture("--no-text"))


@pytest.mark.parametrize(
    ("subject", "ending"),
    [
        ("double --from 6 --seconds 3", "mp4"),
        ("double --seconds 3", "gif"),
        ("tour", "mp4"),
    ],
)
def test_a_loop_has_no_jump(subject, ending, museum, tmp_path):
    arguments = [museum("scene_seconds = 1.5")] if subject == "tour" else subject.split()

    def film(*more):
        _, frames = recorded(tmp_path / f"a.{ending}", *arguments, "--fps", 20, *SMALL, *more)
        frames = frames.astype(np.int32)
        return frames, np.square(np.roll(frames, -1, axis=0) - frames).mean(axis=(1, 2, 3))

    (plain, plain_steps), (looped, steps) = film(), film("--loop")
    assert plain_steps[-1] > plain_steps[:-1].max()
    assert steps[-1] < steps[:-1].max() < 1.5 * plain_steps[:-1].max()
    assert len(looped) == len(plain) == 60
    assert np.abs(looped[:30] - plain[:30]).mean() < 1
    if "--from" in subject:  # it moves through the join as it does just after
        assert 0.5 < steps[-1] / steps[0] < 2


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ("double -o a.mp4", "--seconds 10"),
        ("dubble -o a.mp4", "double"),
        ("double --seconds 1 --loop -o a.png", ".mp4 or .gif"),
        ("double --seconds 1 --exhibit nowhere -o a.png", "nowhere"),
        ("double --seconds 1 --size A0 -o a.mp4", ".png"),
        ("double --seconds 1 --size 5000x100 -o a.gif", "1920x1080"),
        ("double --seconds 1 --size A0 --dpi 600 -o a.png", "at most 350"),
        ("museum --long-exposure -o a.png", "record SCENE --exhibit museum"),
        ("museum --set gravity=1 -o a.mp4", "--set is for one scene"),
        ("museum --from 90 -o a.mp4", "ends after 90 s"),
    ],
)
def test_a_bad_request_names_its_fix(arguments, fix, museum, tmp_path, monkeypatch, capsys):
    museum()
    monkeypatch.chdir(tmp_path)
    assert main(["record", *arguments.split()]) == 2
    assert fix in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["museum"]
