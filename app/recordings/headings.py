"""What a heading says about its column, and which column a flag names."""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from app.recordings.recording import Column, Kind, RecordingError
from app.recordings.units import Unit, unit_named

RUN_LABEL = re.compile(
    r"\b(?:(?:run|data ?set|trial|lauf|durchlauf|datensatz|messung|messreihe|versuch|essai|"
    r"s[eé]rie|ensayo|prova|meting)[ _]*#? ?\d+|latest)\b",
    re.IGNORECASE,
)
COUNTER = re.compile(
    r"\b(frames?|index|idx|bild|fotograma|cuadro|quadro|samples?)\b|^(n|i|no|nr|step|row)$"
)

# These patterns see a heading as `plain` leaves it: lower-case words without accents or digits.
_NOT_MOTION = re.compile(
    r"\babs\b|absolu\w* (acc|ace|besch|ver|vel|gyr|rot|fie|val)|(absolu\w*|assoluta)$|"
    r"magnitud|betrag|total|\bnorm\b|modul[eo]|resultant|^tg f$|^a t$|絶対|绝对|абсолют|"
    r"fre[qck]u?en|周波数|\bfft\b|spe[ck]tr|energ|エネルギー|period|周期|correla|korrela|"
    r"shift|verschiebung|decalage|\blag\b|^(d|δ|delta) ?(t|time)$|interval|"
    r"^(mass[ae]?|masa)$|temperat|uncertain|\berr(or)?\b|\bstd\b|^(θ|theta) [vap]$|"
    r"kinetic|potential$|ang\w* acc|ac+el\w* ang|winkelbeschl|hoekversn|角加速度"
)
_ANGLE = r"theta|[θφψ]|\bphi\b|\bpsi\b"
_NAMES = {
    Kind.RATE: r"ang\w* (vel|speed|rate)|(vel|vit|rapid)\w* ang|winkelgeschw|hoeksnel|角速度|"
    rf"omega|ω|g[yi]ro|ジャイロ|drehrate|rotation rate|^(w ?[xyz]?|g ?[xyz])$|"
    rf"({_ANGLE}|angle) ?(dot|rate)|^d ?({_ANGLE})",
    Kind.ACCELERATION: r"\bac+el|\bacc ?[xyz]?\b|beschleunig|versnelling|加速度|^a ?[xyz]$|"
    r"\bg ?f ?[xyz]\b|\bg force|^gravity",
    Kind.VELOCITY: r"veloci|\bvel\b|speed|geschwindig|vitesse|snelheid|速度|^v ?[xyz]?$",
    Kind.TIME: r"\b(time|times|timestamp|datetime|elapsed|temps|tiempo|tempo|hora|heure|clock|"
    r"millis|micros)\b|zeit\b|zeitstempel|tijd|時間|時刻|时间|время|czas|^t$|^ts$",
    Kind.ANGLE: rf"\b(angle|ang|angulo|angolo|pitch|roll|yaw)s?\b|winkel|hoek|角|{_ANGLE}|"
    r"angular|angulaire|angolare",
    Kind.POSITION: r"\bpos\b|posi[tczç]|displacement|d[ie]stan[czt]|deplacement|desplaza|desloca|"
    r"spostamento|\b(weg|ort)\b|auslenkung|abstand|afstand|uitwijking|plaats|位置|変位|距離|"
    r"^(pixel ?)?[xyz]( (px|mass|cm|bob|center|centre)( \w)?)?$|^(bob|ball|cent\w+) [xyz]$",
}
_AXIS = re.compile(r"(?:\b|\b(?:[avwg]|g?f|acc|accel|gyro|pos|pixel))([xyz])(?![a-z])")
_SIMULATED = re.compile(r"p\d+_([xy]|v[xy]|angle)\d+")
"""The columns that `simulate` writes."""
_SIMULATED_UNITS = {"x": "m", "y": "m", "vx": "m/s", "vy": "m/s", "angle": "°"}
_IMPLIED_UNITS = {r"\bg ?f ?[xyz]\b|\bg force": "g", "^w[xyz]$": "rad/s", "pixel": "px"}
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")


class Meaning(NamedTuple):
    kind: Kind
    unit: str
    to_si: float | None
    axis: str


def plain(text: str) -> str:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", RUN_LABEL.sub(" ", text))
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return " ".join(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", text).casefold()))


def _kind_named(name: str) -> Kind:
    words = plain(_BRACKETS.sub(" ", name))
    if _NOT_MOTION.search(words):
        return Kind.OTHER
    named = (kind for kind, pattern in _NAMES.items() if re.search(pattern, words))
    return next(named, Kind.OTHER if COUNTER.search(words) else Kind.UNKNOWN)


def split_unit(heading: str) -> tuple[str, Unit | None]:
    """The heading without its unit, and the unit."""
    text = re.sub("[{}]", "", heading).replace("（", "(").replace("）", ")")
    for match in reversed(list(_BRACKETS.finditer(text))):
        if unit := unit_named(re.sub("^(in|en) ", "", match[1])):
            return text[: match.start()] + text[match.end() :], unit
    text = RUN_LABEL.sub("", text).strip()
    for match in re.finditer(r"\s*/\s*|,? (?:in|en|em) |,? |[_.-]|(?<=[a-z])(?=[A-Z])|(?=°)", text):
        name, ending = text[: match.start()], text[match.end() :]
        if unit := unit_named(ending):
            # A short ending may be a symbol instead, as in "Weg s", "mass A" or "x_min".
            doubtful = ending.casefold() in ("in", "min", "ms") or re.fullmatch("[A-Za-z]", ending)
            if not doubtful or match[0].strip(" _.-") or _kind_named(name) == unit.kind:
                return name, unit
    for word in plain(text).split():
        is_clear = (len(word) > 2 and word != "min") or text in ("ms", "us", "µs")
        if is_clear and (unit := unit_named(word)) and unit.to_si:
            return text, unit
    return text, None


@functools.lru_cache(maxsize=4096)
def meaning(heading: str, unit: Unit | None = None) -> Meaning:
    """`unit` is one that the file gives somewhere other than in the heading."""
    if simulated := _SIMULATED.fullmatch(heading):
        heading = f"{simulated[1]} ({_SIMULATED_UNITS[simulated[1]]})"
    name, own = split_unit(heading[:200])
    words, kind = plain(name), _kind_named(name)
    implied = (unit_named(each) for key, each in _IMPLIED_UNITS.items() if re.search(key, words))
    unit = unit or own or next(implied, None)
    axis = match[1] if (match := _AXIS.search(words)) else ""
    if unit is None:
        return Meaning(kind, "", None, axis)
    if _NOT_MOTION.search(words):
        return Meaning(Kind.OTHER, unit.symbol, None, axis)
    if kind == Kind.TIME and unit.symbol in ("frames", "counts"):
        return Meaning(kind, unit.symbol, None, axis)
    return Meaning(unit.kind, unit.symbol, unit.to_si, axis)


def listed(columns: Iterable[Column], most: int = 12) -> str:
    names = [
        f'{column.number} "{column.heading}"' if column.heading else str(column.number)
        for column in columns
    ]
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def find_column(path: Path, columns: Iterable[Column], name: str, flag: str) -> Column:
    """The column that `name` gives by number or heading. Of those that repeat, the first."""
    distinct: dict[tuple[int, str], Column] = {}
    for column in columns:
        distinct.setdefault((column.number, column.heading), column)
    wanted = _squeezed(name)
    tests: list[Callable[[Column], bool]] = [
        lambda column: str(column.number) == wanted or f"column{column.number}" == wanted,
        lambda column: column.heading == name,
        lambda column: _squeezed(column.heading) == wanted,
        lambda column: _squeezed(split_unit(column.heading)[0]) == wanted,
        lambda column: not wanted.isdigit() and wanted in _squeezed(column.heading),
    ]
    for test in tests if wanted else ():
        found = [column for column in distinct.values() if test(column)]
        if found and (test is tests[0] or len({column.heading for column in found}) == 1):
            return found[0]
        if found:
            raise RecordingError(
                f'{path}: "{name}" fits the columns {listed(found)}. '
                f"Give {flag} the number of one of them."
            )
    raise RecordingError(
        f'{path}: there is no column "{name}" for {flag}. '
        f"Give {flag} the number or heading of one of these: {listed(distinct.values(), 30)}."
    )
