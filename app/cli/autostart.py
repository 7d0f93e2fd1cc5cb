"""The `autostart` command: has the system start an exhibit whenever this user logs in."""

import argparse
import os
from pathlib import Path

from app.kiosk.exhibit import Exhibit, load_exhibit
from app.system import login
from app.system.errors import UserError
from app.system.languages import language_code
from app.system.launch import bundle_folder, lasting_kiosk_command
from app.system.terminal import say


def autostart(options: argparse.Namespace) -> None:
    """Raises SceneError for a broken exhibit. Whatever was set up before then stays."""
    entry = login.entry_path()
    if options.remove:
        if os.path.lexists(entry):
            entry.unlink()
            print(f"Removed {entry}\nNo exhibit will start when you log in.")
        else:
            print("No exhibit was set to start when you log in.")
        return
    exhibit = load_exhibit(options.exhibit)
    for problem in exhibit.problems:
        say(f"the exhibit will skip a file: {problem}")
    command = lasting_kiosk_command(_kiosk_arguments(options, exhibit))
    login.write_entry(entry, command)
    print(f"Wrote {entry}\nWhenever you log in, it runs:\n  {login.as_typed(command)}")
    print("Keep the program and the exhibit where they are, or set this up again.")


def _kiosk_arguments(options: argparse.Namespace, exhibit: Exhibit) -> list[str]:
    arguments = [_lasting(options.exhibit)] if options.exhibit else []
    if options.log:
        if options.log.is_dir():
            example = options.log / "exhibit.log"
            raise UserError(
                f"{options.log}: this is a folder; give --log a file, such as {example}"
            )
        arguments += ["--log", _lasting(options.log)]
    if options.size:
        arguments += ["--size", "{}x{}".format(*options.size)]
    if options.lang is not None:
        arguments += ["--lang", language_code(options.lang, exhibit.translations)]
    return arguments


def _lasting(path: Path) -> str:
    """A link is kept as a link, since staff may point it at another exhibit later."""
    if (bundle := bundle_folder()) and path.resolve().is_relative_to(bundle.resolve()):
        raise UserError(
            f"{path}: this is inside the program's folder, which an update replaces; "
            f"put it somewhere else, such as {bundle.parent}"
        )
    return str(path.resolve() if ".." in path.parts else path.absolute())
