"""`pendularium simulate`: a scene's motion as numbers, with no window."""

import contextlib
import io
import math
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, TextIO

import numpy as np
from tqdm import tqdm

from app.system.errors import UserError
from app.system.files import replacing
from app.system.write_errors import check_disk, check_room, unknown_kind
from scenes.scene import Scene
from sim.arrays import Floats
from sim.core.model import Model
from sim.integrate.step_control import TooFastError
from sim.runtime import table
from sim.runtime.sampling import Schedule, sample


def simulate(scene: Scene, schedule: Schedule, output: Path | None) -> None:
    try:
        if output is None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")  # a column may be named after θ
            _write_csv(scene.models, schedule, sys.stdout)
        elif output.suffix.lower() == ".csv":
            check_disk(output, 4 * schedule.count * table.header(scene.models).count(","))
            _write_file(scene, schedule, output, _write_csv_file)
        elif output.suffix.lower() == ".npz":
            size = sum(8 * math.prod(s) for s in _shapes(scene.models, schedule.count).values())
            check_room(output, size, "use a larger --every, fewer --seconds or fewer copies")
            check_disk(output, size)
            _write_file(scene, schedule, output, _write_npz)
        else:
            raise unknown_kind(output, ".csv or .npz")
    except TooFastError as error:
        raise UserError(f"{scene.path}: {error}") from None


def _write_file(
    scene: Scene,
    schedule: Schedule,
    output: Path,
    write: Callable[[Sequence[Model], Schedule, Path], None],
) -> None:
    """If a formula fails, the rows up to then go beside `output`, which is left as it was."""
    with replacing(output) as draft:
        try:
            write(scene.models, schedule, draft)
        except TooFastError as error:
            if not error.cause:
                raise
            kept = draft.replace(output.with_suffix(f".partial{output.suffix}"))
            raise UserError(f"{scene.path}: {error}\nthe rows up to then are in {kept}") from None


def _write_csv_file(models: Sequence[Model], schedule: Schedule, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        _write_csv(models, schedule, file)


def _write_csv(models: Sequence[Model], schedule: Schedule, file: TextIO) -> None:
    file.write(table.header(models))
    samples = _with_progress(table.first_copies(models), schedule, quiet=file.isatty())
    for rows in table.batches(models, samples):
        file.write(table.lines(rows))
    file.flush()


def _shapes(models: Sequence[Model], times: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {"t": (times,)}
    for p, model in enumerate(models, 1):
        shape = (times, model.copies, model.equations.count, model.equations.dimensions)
        shapes |= {f"p{p}_position": shape, f"p{p}_velocity": shape}
    return shapes


def _write_npz(models: Sequence[Model], schedule: Schedule, path: Path) -> None:
    """A zip takes its members one by one, so each array is first streamed to a file of its own."""
    with contextlib.ExitStack() as stack:
        spools = [
            stack.enter_context(tempfile.TemporaryFile(dir=path.parent)) for _ in _shapes(models, 0)
        ]
        written = 0
        try:
            for times, states in _with_progress(models, schedule, quiet=False):
                arrays = [times]
                for model, own in zip(models, states, strict=True):
                    arrays += table.vectors(model, times, own)
                for spool, array in zip(spools, arrays, strict=True):
                    spool.write(np.ascontiguousarray(array, "<f8").data)
                written += len(times)
        except TooFastError as error:
            if error.cause:
                _zip(path, _shapes(models, written), spools)
            raise
        _zip(path, _shapes(models, written), spools)


def _zip(path: Path, shapes: dict[str, tuple[int, ...]], spools: Sequence[IO[bytes]]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for (name, shape), spool in zip(shapes.items(), spools, strict=True):
            spool.seek(0)
            with spool, archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": "<f8", "fortran_order": False, "shape": shape}
                np.lib.format.write_array_header_1_0(member, header)
                shutil.copyfileobj(spool, member)


def _with_progress(
    models: Sequence[Model], schedule: Schedule, quiet: bool
) -> Iterator[tuple[Floats, list[Floats]]]:
    with tqdm(
        total=schedule.count, unit=" rows", delay=1, leave=False, disable=quiet or None
    ) as progress:
        for times, states in sample(models, schedule):
            yield times, states
            progress.update(len(times))
