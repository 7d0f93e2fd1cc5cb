"""`pendularium fit`: the model that moves as a recording does."""

import argparse
import json
import sys
from typing import Any

from tqdm import tqdm

from app.fitting import report
from app.fitting.request import Request
from app.fitting.twin import save, twin_of
from app.recordings.reading import read
from app.system.errors import UserError
from app.system.write_errors import unknown_kind
from scenes.library import find


def fit(options: argparse.Namespace) -> None:
    output = options.output
    if output and output.suffix.lower() != ".toml":
        raise unknown_kind(output, ".toml")
    if options.overrides and not options.scene:
        raise UserError("--set changes the --scene that is fitted; give one, or leave --set out")
    request = Request(
        options.model,
        tuple(options.signals),
        options.start,
        options.end,
        options.run,
        options.unit,
        options.length,
        options.scene and find(options.scene, options.overrides),
        tuple(options.constants),
    )
    recording = read(options.file, options.time, options.rate)
    shape = "{percentage:3.0f}%|{bar}|"
    with tqdm(total=1, bar_format=shape, delay=1, leave=False, disable=None) as bar:
        twin = twin_of(recording, request, lambda done: _advance(bar, done))
    if options.json:
        print(json.dumps(report.data_of(twin)))
    if twin.fit.failure:
        sys.stdout.flush()
        raise UserError(report.text_of(twin).rstrip())
    if not options.json:
        print(report.text_of(twin), end="")
    if output:
        save(twin.scene(), output)


def _advance(bar: "tqdm[Any]", done: float) -> None:
    bar.update(done - bar.n)
