"""What a scene file needs for a custom model: the user's own names as keys, and formulas."""

import re

from scenes.format.statements import STRING, Statement
from sim.core.parameter import Fault
from sim.models.custom import keys

REPEATED_PARTS = tuple(each.key for each in keys.FIXED if isinstance(each, keys.Tables))
"""Each may be repeated under a pendulum, as [[pendulum.point]] is."""
_HAS_NAMES = re.compile(
    rf"(?:(?:pendulum|challenge) \d+, )?(?:set\.)?(?:{'|'.join(keys.NAMED)})(?:\..*)?", re.DOTALL
)
_HAS_FORMULA = re.compile(
    r"pendulum \d+, (?:kinetic|potential|lagrangian|\w+ \d+, (?:at|mass|radius|from|to))"
)
_BARE_NAME = re.compile(rf"{STRING}|#[^\n]*|\b(\w++)(?=[ \t]*=)", re.DOTALL)


def has_names(key: str) -> bool:
    """Whether it is a table whose keys the user chooses, or one of those keys."""
    return bool(_HAS_NAMES.fullmatch(key))


def defines_names(key: str) -> bool:
    return bool(re.match(r"pendulum \d+, (?:constants|coordinates|definitions)\b", key))


def with_names_quoted(source: str) -> str:
    """TOML wants quotes round a key such as θ, which few people know."""
    return _BARE_NAME.sub(lambda m: m[0] if not m[1] or m[1].isascii() else f'"{m[1]}"', source)


def unquoted_formula(key: str, statement: Statement) -> str | None:
    """The cause of a statement that is not TOML, if that is a formula in the wrong quotes."""
    if not (has_names(key) or _HAS_FORMULA.fullmatch(key)) or re.search("[“”]", statement.bare):
        return None
    value = statement.bare.partition("=")[2][:2000]
    if re.search(r"\w'\s*=|\w\"\"\w*\s*=", statement.bare[:2000]) and key.endswith(("rates", "'")):
        return "found a prime on a key; in rates, give the coordinate's bare name"
    if degrees := re.search(r"(?<![\w.])(-?[\d.]{1,20})\s*(?:°|deg)", value):
        return f'found degrees that are not in double quotes; write "{degrees[1]}°"'
    if re.search(r"[*/^²(]|(?:^|[=\[,])\s*-?\s*[^\W\d]\w*+(?!\s*=)", value):
        return 'found a formula that is not in double quotes; write it as in "m*x\'^2/2"'
    if re.search(r"(?:^|[=\[,])\s*-?(?>[\d.]+(?:[eE][-+]?\d+)?)\s*[^\W\d_]", value):
        return (
            "found a unit or a name after a number; give the bare number, in metres, kilograms, "
            'seconds or radians, or a formula in double quotes, as in "2*l"'
        )
    return None


def place_in(statement: Statement, fault: Fault) -> tuple[int, int | None]:
    """The line of a fault, and if its formula stands there as it is, the character from 1."""
    formula = re.escape(fault.formula)
    name = re.escape(fault.key.rpartition(".")[2])
    found = fault.formula and (
        re.search(rf"""\b{name}["']?\s*=\s*["']+\n?({formula})["']""", statement.text)
        or re.search(rf"""["']\n?({formula})["']""", statement.text)
    )
    if not found:
        return statement.line, None
    before = statement.text[: found.start(1) + fault.at]
    return statement.line + before.count("\n"), len(before) - before.rfind("\n")
