# PyInstaller's recipe. `start.py bundle` runs it, with the icon's path as its argument.

import sys

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from app.system.launch import AT_LOGIN, EXHIBIT, PLAY
from app.version import PROGRAM
from pendularium._packaging.bundle import contents, notices

found = Analysis(
    [str(contents.ROOT / "pendularium/_packaging/bundle/entry.py")],
    pathex=[str(contents.ROOT)],
    hiddenimports=[
        "pendularium._packaging.bundle.trial",
        *contents.own_modules(),
        *(module for name in contents.WITH_DATA for module in collect_submodules(name)),
        *collect_submodules("fontTools.ttLib.tables"),
    ],
    datas=[
        *((str(contents.ROOT / path), str(path.parent)) for path in contents.own_files()),
        *(entry for name in contents.WITH_DATA for entry in collect_data_files(name)),
        *(entry for name in contents.WITH_METADATA for entry in copy_metadata(name)),
    ],
    excludes=list(contents.UNWANTED),
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
files = [*found.binaries, *found.datas]
if sys.platform == "linux":
    files = [entry for entry in files if contents.is_carried_on_linux(entry[0], entry[2])]
# That hook makes a temporary folder at every start, which each killed window would leave behind.
scripts = [entry for entry in found.scripts if entry[0] != "pyi_rth_mplconfig"]

modules = PYZ(found.pure)
programs = [
    EXE(
        modules,
        scripts,
        exclude_binaries=True,
        name=name,
        console=name == PROGRAM or sys.platform != "win32",
        icon=sys.argv[1] if sys.platform == "win32" else None,
    )
    for name in (PROGRAM, PLAY, EXHIBIT, AT_LOGIN)
]
folder = COLLECT(*programs, files, name=PROGRAM.title())
notices.write(folder.name, [source for _, source, _ in (*found.pure, *files)])
