import os

import hypothesis
import pytest

from app.kernel_cache import use_kernel_cache

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
os.environ["LANGUAGE"] = "en"  # outranks the locale and the desktop's settings
use_kernel_cache()

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _video():
    import pygame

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


@pytest.fixture
def scene_file(tmp_path):
    def write(text, name="scene.toml"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write
