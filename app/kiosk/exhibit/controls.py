"""The keys and arcade buttons that an exhibit file names."""

from app.kiosk.exhibit.keys import BUTTON, OTHER_KEYS, faults_of_table
from app.kiosk.input.buttons import COMMANDS, KEY_NAMES, is_button
from sim.core.parameter import Fault, named, not_allowed, not_named


def buttons_in(key: str, given: object, faults: list[Fault]) -> list[str]:
    names = []
    for each in given[:50] if isinstance(given, list) else [given]:
        if is_button(name := named(each)):
            names.append(name)
        else:
            allowed = 'a list, such as ["ctrl", "q"]' if "+" in name else BUTTON
            faults.append(not_named(key, each, KEY_NAMES, allowed))
    return names


def commands_in(
    given: object, staff_keys: list[str], faults: list[Fault]
) -> tuple[dict[str, str], frozenset[str]]:
    """A command that is not mentioned keeps those of its usual buttons that are still free.

    `press` is returned apart, since it may share a button with another command.
    """
    if not isinstance(given, dict):
        faults.append(not_allowed("buttons", given, OTHER_KEYS["buttons"][1]))
        return {}, frozenset()
    faults += faults_of_table("buttons", given, COMMANDS)
    chosen: dict[str, str] = {}
    for command in (key for key in given if key in COMMANDS and key != "press"):
        for name in buttons_in(f"buttons, {command}", given[command], faults):
            if chosen.setdefault(name, command) != command:
                fix = f'"{name}" already means {chosen[name]}; choose another'
                faults.append(Fault(f"buttons, {command}", fix))
    presses = buttons_in("buttons, press", given.get("press", []), faults)
    usual = {
        name: each
        for each, names in COMMANDS.items()
        for name in names
        if each not in (*given, "press") and not (each == "hand" and name in staff_keys)
    }
    commands = usual | chosen
    if "press" not in given:
        free = (name for name in COMMANDS["press"] if name not in staff_keys)
        presses = [name for name in free if commands.get(name, "throw") == "throw"]
    return commands, frozenset(presses)
