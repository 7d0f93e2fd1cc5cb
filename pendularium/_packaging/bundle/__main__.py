"""Builds dist/Pendularium, for the system that this runs on."""

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from app.system.launch import AS_MODULE
from app.version import PROGRAM, __version__
from pendularium._packaging.bundle.contents import ROOT

_HERE = Path(__file__).parent
_BUNDLE = ROOT / "dist" / PROGRAM.title()


def build() -> None:
    print("Building the bundle. This takes a few minutes.", file=sys.stderr)
    # A Python from conda keeps libraries here, and PyInstaller looks only along PATH.
    if (libraries := Path(sys.base_prefix, "Library/bin")).is_dir():
        os.environ["PATH"] = os.pathsep.join([str(libraries), *os.get_exec_path()])
    with tempfile.TemporaryDirectory(prefix=f"{PROGRAM}-") as scratch:
        icon = Path(scratch, "icon.ico")
        _draw_icon(icon)
        options = ["--noconfirm", "--log-level=WARN", f"--workpath={scratch}"]
        recipe = [f"--distpath={_BUNDLE.parent}", str(_HERE / "pendularium.spec"), "--", str(icon)]
        if subprocess.call([sys.executable, "-m", "PyInstaller", *options, *recipe], cwd=ROOT):
            sys.exit("The bundle could not be built. The reason is above.")
    _strip()
    guide = (_HERE / "read-me.txt").read_text("utf-8")
    guide = guide.format(version=__version__, system=sysconfig.get_platform())
    (_BUNDLE / "Read me.txt").write_text(guide, "utf-8")
    if subprocess.call([_BUNDLE / PROGRAM, AS_MODULE, "pendularium._packaging.bundle.trial"]):
        sys.exit("The bundle was built, but does not run. The reason is above.")
    sizes = [path.lstat().st_size for path in _BUNDLE.rglob("*") if not path.is_dir()]
    print(f"{_BUNDLE}: {sum(sizes) / 1e6:.0f} MB in {len(sizes)} files")


def _draw_icon(path: Path) -> None:
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame
    from PIL import Image

    from render.ui.splash import draw_icon

    icon = draw_icon()
    Image.frombytes("RGBA", icon.size, pygame.image.tobytes(icon, "RGBA")).save(path)


def _strip() -> None:
    """Only the largest gains: stripping can break a library that a wheel has patched."""
    if sys.platform == "linux" and shutil.which("strip"):
        patterns = ("*/libpython*", "*/llvmlite/binding/*.so", "**/lib-dynload/*.so")
        libraries = [path for pattern in patterns for path in _BUNDLE.glob(pattern)]
        subprocess.call(["strip", "--strip-unneeded", *libraries])


if __name__ == "__main__":
    argparse.ArgumentParser("start.py bundle", description=__doc__).parse_args()
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    build()
