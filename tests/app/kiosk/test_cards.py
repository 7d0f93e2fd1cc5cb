import pytest

from app.kiosk.exhibit import load_exhibit
from app.kiosk.guard import Guard
from app.kiosk.supervision.failures import Failures
from app.screens.gallery import thumbnails
from render.raster.canvas import new_surface

FOUR = 'scenes = ["double", "beats", "double-spring", "rod-race"]'


@pytest.fixture
def begun(monkeypatch):
    """Gathers the name of each scene whose picture is begun."""
    names, subject_of = [], thumbnails.subject_of

    def spy(scene, *arguments):
        names.append(scene.name)
        return subject_of(scene, *arguments)

    monkeypatch.setattr(thumbnails, "subject_of", spy)
    return names


def spare(kiosk, frames, spent=0.002):
    for _ in range(frames):
        kiosk.use_spare_time(spent)


@pytest.mark.parametrize("size", [(960, 600), (600, 960)])
def test_the_first_visitor_finds_the_gallerys_pictures_ready(public_at, begun, size):
    public = public_at(FOUR, size=size)
    spare(public.kiosk, 3)
    public.kiosk.reset()
    public.wait(0.1)
    spare(public.kiosk, 5000)
    assert public.kiosk.gallery_pictures.is_done
    public.tap("scenes")
    assert not public.player.screens.main.is_working
    assert begun == ["double", "beats", "double-spring", "rod-race"]


def test_no_picture_is_made_at_the_cost_of_a_heavy_scene_a_hand_or_a_visitor(public_at, begun):
    public = public_at(FOUR)
    spare(public.kiosk, 50, spent=0.012)
    spare(public.kiosk, 2)  # a light frame or two among heavy ones
    public.kiosk.demo_hand.perform()
    spare(public.kiosk, 50)
    public.tap("next")
    spare(public.kiosk, 50)
    assert not begun


def test_an_exhibit_with_no_gallery_makes_no_pictures(public_at, begun):
    spare(public_at('scenes = ["double", "beats"]').kiosk, 50)
    assert not begun


def test_a_visitor_stops_the_threads_of_a_map(public_at, begun, monkeypatch):
    public = public_at('scenes = ["double", "chaos-map", "beats", "rod-race"]')
    jobs = []
    monkeypatch.setattr("app.maps.job.MapJob._work", lambda job: jobs.append(job))
    spare(public.kiosk, 5000)
    assert begun[-1] == "chaos-map"
    assert not jobs[0].map.is_cancelled
    public.tap("next")
    spare(public.kiosk, 1)
    assert jobs[0].map.is_cancelled


def test_a_picture_that_fails_is_told_once_and_spares_the_open_scene(scene_file, monkeypatch):
    monkeypatch.setattr(thumbnails, "subject_of", lambda *arguments: 1 / 0)
    told, exhibit = [], load_exhibit(scene_file(FOUR, "exhibit.toml"))
    guard = Guard(exhibit, ["en"], lambda kind, words: told.append(kind), 0, Failures())
    guard.frame([], 1, 0.01, new_surface((640, 400)))
    spare(guard, 10)
    assert guard.kiosk
    assert told == ["scene", "note", "warning"]
    guard.close()
