"""Moves the checkout's folders under `pendularium._internal`, by rewriting their imports.

In the checkout they have plain names, such as `sim` and `app`, which a user's own scripts have
too. A wheel's sources are rewritten as it is built. An editable install rewrites them as they are
imported: this file, with a call to `import_from` added, is all that it puts in site-packages.
"""

import ast
import importlib
import importlib.machinery
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PACKAGE = "pendularium"
INTERNAL = f"{PACKAGE}._internal"
FOLDERS = ("app", "assets", "render", "scenes", "sim")


def prefixed(source: bytes, path: str) -> bytes:
    """Only import statements change, and every line keeps its number."""
    lines, prefix = source.splitlines(keepends=True), INTERNAL.encode()
    imports = [
        node
        for node in ast.walk(ast.parse(source, path))
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    for node in sorted(imports, key=lambda node: -node.col_offset):
        line = lines[node.lineno - 1]
        before, statement = line[: node.col_offset], line[node.col_offset :]
        if isinstance(node, ast.ImportFrom):
            if not node.level and _is_ours(node.module or ""):
                statement = re.sub(rb"^from\s+", b"from %s." % prefix, statement)
        elif all(alias.name in FOLDERS for alias in node.names):
            statement = b"from %s %s" % (prefix, statement)
        elif any(_is_ours(alias.name) for alias in node.names):
            raise ValueError(f'{path}: line {node.lineno}: write this as "from ... import ..."')
        lines[node.lineno - 1] = before + statement
    return b"".join(lines)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in FOLDERS


def editable_package(checkout: Path) -> bytes:
    """The `__init__.py` that an editable install has."""
    return Path(__file__).read_bytes() + f"\n\nimport_from({str(checkout)!a})\n".encode()


def import_from(checkout: str) -> None:
    """Replace the package that is being imported with the checkout's."""
    sys.meta_path.insert(0, _Finder(checkout))
    del sys.modules[PACKAGE]
    importlib.import_module(PACKAGE)


class _Finder:
    def __init__(self, checkout: str) -> None:
        self._checkout = checkout

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE:
            return None
        if name == INTERNAL:
            folders = importlib.machinery.ModuleSpec(name, None, is_package=True)
            folders.submodule_search_locations = [self._checkout]
            return folders
        spec = importlib.machinery.PathFinder.find_spec(name, path or [self._checkout])
        if not spec and name == PACKAGE:
            raise ModuleNotFoundError(
                f"{PACKAGE} was installed from {self._checkout}, which is gone; install it again"
            )
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin)
        return spec


class _Loader(importlib.machinery.SourceFileLoader):
    """Its bytecode is kept apart from that of the same file imported under its plain name."""

    def source_to_code(self, data: Any, path: Any, *more: Any, **options: Any) -> Any:  # type: ignore[override]
        return super().source_to_code(prefixed(data, path), path, *more, **options)

    def get_data(self, path: str) -> bytes:
        return super().get_data(_apart(path))

    def set_data(self, path: str, data: Any, **options: Any) -> None:
        super().set_data(_apart(path), data, **options)


def _apart(path: str) -> str:
    return re.sub(r"\.pyc$", ".prefixed.pyc", path)
