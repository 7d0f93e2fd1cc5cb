"""What goes into the bundle, besides what PyInstaller finds by following imports."""

import re
from collections.abc import Iterator
from pathlib import Path

from pendularium._packaging.prefixing import FOLDERS

ROOT = Path(__file__).resolve().parents[3]

WITH_DATA = ("budoux", "fontpkg_inter", "latex2mathml", "ziafont", "ziamath")
"""Libraries whose modules and files PyInstaller would not all find."""
WITH_METADATA = ("fontpkg-inter", "latex2mathml")
"""Those that are looked up by their entry points or their version."""
UNWANTED = (
    *("_pytest", "hypothesis", "mypy", "pandas", "pip", "pkg_resources", "pytest", "setuptools"),
    *("IPython", "jinja2", "pygments", "rich", "sympy", "yaml"),
    *("_ssl", "curses", "pydoc_data", "readline", "sqlite3", "tkinter"),
    *("numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "pygame.docs", "pygame.tests"),
)
"""Libraries import these if they happen to be installed, but the program never uses them."""

_ON_EVERY_LINUX = re.compile(r"lib(stdc\+\+|gcc_s|mvec|z|X\w+|xcb|wayland-\w+)\.so[.\d]*")
"""The computer has these. Our copies could clash with its C library or its graphics driver."""


def own_files() -> Iterator[Path]:
    """The sources go in too: the kernel cache is named after them, and tracebacks quote them."""
    for folder in FOLDERS:
        for path in sorted((ROOT / folder).rglob("*")):
            name = path.relative_to(ROOT)
            if path.is_file() and not any(p.startswith((".", "__pycache__")) for p in name.parts):
                yield name


def own_modules() -> list[str]:
    """All of them, since children are started by a module's name."""
    sources = (path.with_suffix("") for path in own_files() if path.suffix == ".py")
    return [".".join(path.parts).removesuffix(".__init__") for path in sources]


def is_carried_on_linux(name: str, kind: str) -> bool:
    """A FAT stick holds no links. None is needed: a wheel's libraries find each other by path."""
    return kind != "SYMLINK" and not _ON_EVERY_LINUX.fullmatch(name)
