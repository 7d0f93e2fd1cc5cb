import gc
import os
import sys
from unittest import mock

import hypothesis
import pytest

from tests import desktops

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["LANGUAGE"] = "en"  # outranks the locale and the desktop's settings
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin on the workers' cores
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.pop("PYTHONIOENCODING", None)  # set below, only to start the worker

gc.set_threshold(50_000)  # the compiler leaves so many objects that each collection is slow

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Compile once before the workers start, or each would, and into the same files."""
    from app.shell.kernel_sets import compile_all

    compile_all()
    # A worker is sent its own path as UTF-8, which Windows would read in the local code page.
    os.environ["PYTHONIOENCODING"] = "utf-8"


@pytest.fixture(scope="session", autouse=True)
def _video():
    import pygame

    pygame.display.init()


@pytest.fixture(autouse=True)
def _video_as_before():
    """A window sets SDL's variables, which children would inherit, and stops the video."""
    import pygame

    with mock.patch.dict(os.environ):
        yield
    pygame.display.init()


@pytest.fixture
def teacher_in():
    """Opens scenes for a `Teacher`, and stops their background work afterwards."""
    from tests.helpers import Teacher

    made = []

    def make(*arguments, **options):
        made.append(Teacher(*arguments, **options))
        return made[-1]

    yield make
    for teacher in made:
        teacher.player.close()


@pytest.fixture(autouse=True)
def _own_documents(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")


@pytest.fixture
def scene_file(tmp_path):
    def write(text, name="scene.toml"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def display():
    """The environment for an X server of its own."""
    with desktops.x_server("1200x900") as environment:
        yield environment


@pytest.fixture
def desktop(request):
    """Hands on this system's real keyboard and mouse, and the environment for a window there."""
    if sys.platform == "win32":
        with desktops.Windows() as windows:
            yield windows
    else:
        yield desktops.X11(request.getfixturevalue("display"))
