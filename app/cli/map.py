"""`pendularium map`: the chaos map as a picture or an array."""

import io
from pathlib import Path

import numpy as np

from app.capture.progress import progress_bar
from app.maps.job import MapJob, scale_for
from app.system.errors import UserError
from app.system.files import replacing
from app.system.write_errors import check_disk, check_room, unknown_kind
from scenes.format.instruments import INSTRUMENTS
from scenes.scene import Scene
from sim.analysis.chaos_map import ChaosMap, Patch, can_be_mapped, plane_of
from sim.analysis.lane_runs import LOST
from sim.core.plane import Outcome
from sim.native.team import WORKERS


def export_map(scene: Scene, size: tuple[int, int], seconds: float | None, output: Path) -> None:
    model = scene.models[0]
    if not can_be_mapped(model):
        found = f'found model = "{model.name}" with links = {model.links}'
        raise UserError(f"{scene.path}: pendulum 1: {found}; the map {INSTRUMENTS['map'].needs}")
    if output.suffix.lower() not in (".png", ".npy"):
        raise unknown_kind(output, ".png or .npy")
    check_room(output, 16 * size[0] * size[1], "use a smaller --size")
    is_array = output.suffix.lower() == ".npy"
    check_disk(output, 8 * size[0] * size[1] if is_array else 1)
    with replacing(output) as draft:
        chaos_map = ChaosMap(model, size, seconds or plane_of(model).seconds, Patch.of(model))
        _compute(chaos_map)
        draft.write_bytes(_npy(chaos_map) if is_array else _png(chaos_map))


def _compute(chaos_map: ChaosMap) -> None:
    job = MapJob(chaos_map, WORKERS)
    try:
        with progress_bar(1.0) as bar:
            while not job.wait(0.1):
                bar.update(job.progress - bar.n)
    finally:
        job.cancel()


def _npy(chaos_map: ChaosMap) -> memoryview:
    """Writing to a file itself, NumPy would not say why a write failed."""
    data, found = io.BytesIO(), chaos_map.times
    found[found == LOST] = np.nan
    np.save(data, np.floor(found) if chaos_map.plane.outcome is Outcome.BASIN else found)
    return data.getbuffer()


def _png(chaos_map: ChaosMap) -> bytes:
    from app.capture.saving import png_of
    from render.raster.canvas import new_surface
    from render.theme import Theme

    image = new_surface(chaos_map.size)
    scale_for(chaos_map, Theme.load("dark")).paint(chaos_map.times, image)
    return png_of(image)
