"""`pendularium simulate`: a scene's motion as numbers, with no window."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

from tqdm import tqdm

from app import table
from app.errors import UserError
from app.files import replacing
from scenes.scene import Scene
from sim.arrays import Floats
from sim.model import Model
from sim.sampling import Schedule, sample
from sim.stride import NonFiniteError


def simulate(scene: Scene, schedule: Schedule, output: Path | None) -> None:
    try:
        if output is None:
            _write_csv(scene.models, schedule, sys.stdout)
        elif output.suffix.lower() == ".csv":
            with replacing(output) as draft, draft.open("w", encoding="utf-8", newline="") as file:
                _write_csv(scene.models, schedule, file)
        else:
            raise UserError(f"{output}: unknown kind of file; end its name with .csv")
    except NonFiniteError:
        raise UserError(f"{scene.path}: the motion overflowed; use less extreme values") from None


def _write_csv(models: Sequence[Model], schedule: Schedule, file: TextIO) -> None:
    first_copies = [model.changed(copies=1) for model in models]
    file.write(table.header(models))
    for times, states in _with_progress(first_copies, schedule, quiet=file.isatty()):
        file.write(table.lines(models, times, [own[:, 0] for own in states]))
    file.flush()


def _with_progress(
    models: Sequence[Model], schedule: Schedule, quiet: bool
) -> Iterator[tuple[Floats, list[Floats]]]:
    with tqdm(
        total=schedule.count, unit=" rows", delay=1, leave=False, disable=quiet or None
    ) as progress:
        for times, states in sample(models, schedule):
            yield times, states
            progress.update(len(times))
