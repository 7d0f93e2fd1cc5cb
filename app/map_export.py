"""`pendularium map`: the flip map as a picture or an array."""

from pathlib import Path

import numpy as np
from tqdm import tqdm

from app.errors import UserError
from app.files import check_room, replacing, unknown_kind
from app.map_job import MapJob
from scenes.scene import Scene
from scenes.schema import NEEDS_TWO_LINKS
from sim.arrays import Floats
from sim.flip import can_be_mapped
from sim.flip_map import FlipMap, Patch
from sim.native.team import WORKERS


def export_map(scene: Scene, size: tuple[int, int], seconds: float, output: Path) -> None:
    model = scene.models[0]
    if not can_be_mapped(model):
        found = f'found model = "{model.name}" with links = {model.links}'
        raise UserError(f"{scene.path}: pendulum 1: {found}; the map {NEEDS_TWO_LINKS}")
    if output.suffix.lower() not in (".png", ".npy"):
        raise unknown_kind(output, ".png or .npy")
    check_room(output, 16 * size[0] * size[1], "use a smaller --size")
    with replacing(output) as draft:
        times = _computed(FlipMap(model, size, seconds, Patch()))
        with draft.open("wb") as file:
            if output.suffix.lower() == ".npy":
                np.save(file, times)
            else:
                file.write(_png(times, seconds))


def _computed(flip_map: FlipMap) -> Floats:
    job = MapJob(flip_map, WORKERS)
    layout = "{l_bar}{bar}| {elapsed}<{remaining}"
    try:
        with tqdm(total=1.0, bar_format=layout, leave=False, disable=None) as bar:
            while not job.wait(0.1):
                bar.update(job.progress - bar.n)
    finally:
        job.cancel()
    return flip_map.times


def _png(times: Floats, seconds: float) -> bytes:
    from app.saving import png_of
    from render.canvas import new_surface
    from render.color_scale import ColorScale

    image = new_surface((times.shape[1], times.shape[0]))
    ColorScale.fitting(times, seconds).paint(times, image)
    return png_of(image)
