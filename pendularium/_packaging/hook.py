"""Hatchling's build hook. It supplies the wheel's Python files, as `prefixing` rewrites them."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The package cannot be imported while it is being built.
_prefixing = runpy.run_path(str(Path(__file__).with_name("prefixing.py")))


class Hook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        if version == "editable":
            files = {"pendularium/__init__.py": _prefixing["editable_package"](root)}
            included = build_data["force_include_editable"]
        else:
            files, included = _sources(root), build_data["force_include"]
        self._drafts = tempfile.TemporaryDirectory()
        for number, (name, contents) in enumerate(files.items()):
            draft = Path(self._drafts.name, str(number))
            draft.write_bytes(contents)
            included[str(draft)] = name

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._drafts.cleanup()


def _sources(root: Path) -> dict[str, bytes]:
    """By their names in the wheel."""
    places = dict.fromkeys(root.glob("pendularium/*.py"), "")
    for folder in _prefixing["FOLDERS"]:
        places |= dict.fromkeys(root.glob(f"{folder}/**/*.py"), "pendularium/_internal/")
    return {"pendularium/_internal/__init__.py": b""} | {
        place + path.relative_to(root).as_posix(): _prefixing["prefixed"](
            path.read_bytes(), str(path)
        )
        for path, place in places.items()
    }
