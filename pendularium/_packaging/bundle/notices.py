"""Gathers the licence of everything that a bundle carries."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from app.version import PROGRAM, __version__
from pendularium._packaging.bundle.contents import ROOT

_KEPT_HERE = Path(__file__).with_name("licences")
"""A folder for each package whose wheel leaves out a licence."""
_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice|^l?gpl|^ofl")


def write(bundle: str | Path, sources: Iterable[str]) -> None:
    """`sources` are the files from which the bundle was made."""
    folder, carried = Path(bundle, "Licences"), set(map(_plain, sources))
    texts = {
        f"{PROGRAM}-{__version__}": [ROOT / "LICENSE"],
        f"python-{platform.python_version()}": _of_python(),
        **dict(_of_packages(carried)),
        **dict(_of_debian_libraries(carried)),
    }
    for name, paths in texts.items():
        if not paths:
            print(f"{name} comes with no licence text", file=sys.stderr)
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, path in enumerate(paths):
            target = folder / name / path.name
            shutil.copyfile(
                path, target.with_name(f"{number}-{path.name}") if target.exists() else target
            )
    shutil.copyfile(ROOT / "docs/licences.md", folder / "Read me.txt")


def _plain(path: object) -> str:
    return os.path.normcase(os.path.normpath(str(path)))


def _of_python() -> list[Path]:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return [path for place in places for path in place.glob("LICENSE*.txt")]


def _of_packages(carried: set[str]) -> Iterator[tuple[str, list[Path]]]:
    for package in metadata.distributions():
        name = re.sub(r"[-_.]+", "-", package.name).lower()
        files = {file: Path(str(file.locate())) for file in package.files or ()}
        if name != PROGRAM and carried.intersection(map(_plain, files.values())):
            own = [
                path
                for file, path in files.items()
                if (_LICENCE.search(file.name) or "licenses" in file.parts)
                and not file.suffix.startswith(".py")
                and path.is_file()
            ]
            # A package that has no text still names its licence and its author.
            own = own or [path for file, path in files.items() if file.name == "METADATA"]
            yield f"{name}-{package.version}", [*own, *sorted(_KEPT_HERE.glob(f"{name}/*"))]


def _of_debian_libraries(carried: set[str]) -> Iterator[tuple[str, list[Path]]]:
    """On Linux, Python borrows a few libraries from the system that builds the bundle."""
    borrowed = [f"*/{Path(path).name}" for path in carried if re.match(r"(/usr)?/lib.*\.so", path)]
    if borrowed and shutil.which("dpkg-query"):
        owners = subprocess.run(["dpkg-query", "-S", *borrowed], capture_output=True, text=True)
        for name in {line.partition(":")[0] for line in owners.stdout.splitlines()}:
            yield name, list(Path("/usr/share/doc", name).glob("copyright"))
