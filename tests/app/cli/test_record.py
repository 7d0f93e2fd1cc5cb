import sys
import time

import imageio_ffmpeg
import numpy as np
import pygame
import pytest

from app.capture.clip import Clip
from app.cli.main import main
from render.raster.canvas import new_surface
from tests.helpers import Visitor, pixels_of

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning")


def frames_of(path):
    """What the file says of itself, and its frames shaped (frame, x, y, channel)."""
    reader = imageio_ffmpeg.read_frames(str(path))
    about = next(reader)
    shape = (about["size"][1], about["size"][0], 3)
    return about, np.array([np.frombuffer(f, np.uint8).reshape(shape) for f in reader]).swapaxes(
        1, 2
    )


def recorded(path, *arguments):
    assert main(["record", *map(str, arguments), "-o", str(path)]) == 0
    return pixels_of(pygame.image.load(path)) if path.suffix == ".png" else frames_of(path)


def test_an_mp4_has_exactly_its_frames_and_the_pictures_colours(tmp_path):
    size = ("--size", "479x269")
    about, frames = recorded(
        tmp_path / ("é a.mp4" if sys.platform == "win32" else "é: a.mp4"),
        "rod-race",
        "--seconds",
        10,
        "--fps",
        50,
        *size,
    )
    assert (about["codec"], about["fps"], frames.shape) == ("h264", 50, (500, 480, 270, 3))
    assert about["pix_fmt"].startswith("yuv420p")
    still = recorded(tmp_path / "a.png", "rod-race", "--seconds", 9.98, "--size", "480x270")
    errors = [np.abs(frame - still).mean() for frame in frames[-3:]]
    assert errors[-1] == min(errors) < 2


def test_a_picture_is_the_windows_own(tmp_path):
    visitor = Visitor("rod-race", size=(640, 360))
    visitor.session.hud.show_hint(False)
    visitor.session.view.handling.has_grabbed = True
    visitor.wait(2)
    still = recorded(tmp_path / "a.png", "rod-race", "--seconds", 2, "--size", "640x360")
    assert np.abs(still - visitor.look()).max() <= 2


def test_a_gif_keeps_its_size_its_pace_and_its_colours(tmp_path):
    arguments = ("double", "--size", "161x121", "--from", 5)
    about, frames = recorded(tmp_path / "a.gif", *arguments, "--seconds", 2)
    assert (frames.shape, about["duration"]) == ((50, 161, 121, 3), 2)
    still = recorded(tmp_path / "a.png", *arguments, "--seconds", 1)
    assert np.abs(frames[25] - still).mean() < 1.5
    assert {path.name for path in tmp_path.iterdir()} == {"a.gif", "a.png"}


def test_a_long_exposure_keeps_what_a_trail_forgets(tmp_path):
    arguments = (tmp_path / "a.png", "double", "--seconds", 90, "--size", "400x400", "--no-text")
    lit = [(recorded(*arguments, *more)[..., 0] > 70).sum() for more in ([], ["--long-exposure"])]
    assert lit[1] > 5 * lit[0] > 0


def test_a_clip_of_live_play_keeps_the_windows_time(teacher_in):
    teacher = teacher_in("double", size=(321, 241))
    teacher.key(pygame.K_v)
    for frame in range(60):
        teacher.size = (321, 241) if frame < 40 else (500, 200)
        teacher.wait(1 / 60)
        teacher.look()
        time.sleep(0.01)
    teacher.player.close()
    (path,) = teacher.session.capture.saver.folder.iterdir()
    about, frames = frames_of(path)
    assert (about["size"], about["fps"]) == ((322, 242), 30)
    assert 15 < len(frames) <= 31
    assert np.abs(frames[0].astype(int) - frames[12]).max() > 100


def test_a_clip_from_a_large_window_is_shrunk_smoothly(tmp_path):
    """Nearest neighbours would keep only the black columns, or only the white."""
    stripes = new_surface((3840, 2160))
    pygame.surfarray.pixels3d(stripes)[::2] = 255
    clip = Clip(tmp_path, "stripes", stripes.size)
    clip.add(stripes)
    clip.stop()
    about, frames = frames_of(clip.outcome.result())
    assert about["size"] == (1920, 1080)
    assert np.abs(frames.astype(int) - 127).max() < 8


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [("--seconds 1 -o a.avi", ".mp4, .gif or .png"), ("--seconds 1e8 -o a.mp4", "fewer --seconds")],
)
def test_a_bad_request_is_refused_at_once(arguments, fix, capsys):
    assert main(["record", "double", *arguments.split()]) == 2
    assert fix in capsys.readouterr().err
