"""The units that a heading, a cell or `--unit` may name."""

import dataclasses
import functools
import math
import re
import unicodedata
from typing import NamedTuple

from app.recordings.recording import Column, Kind


class Unit(NamedTuple):
    symbol: str
    kind: Kind
    to_si: float | None = None


# The first spelling is the one shown.
_TIMES = {
    "s sec secs second seconds sek sekunde sekunden seg segundos secondes secondi seconden 秒": 1.0,
    "ms msec millis millisec millisecond milliseconds millisekunden milisegundos ミリ秒": 1e-3,
    "µs us usec micros microsecond microseconds mikrosekunden": 1e-6,
    "ns nanos nanosecond nanoseconds": 1e-9,
    "min minute minutes minuten minutos 分": 60.0,
    "h hour hours": 3600.0,
}
_ANGLES = {
    "rad rads radian radians radianes radianos radianti radialen ラジアン": 1.0,
    "° deg degs degree degrees grad grados graus gradi graden degré degrés 度": math.pi / 180,
    "mrad": 1e-3,
    "rev revs revolutions turns": math.tau,
}
_LENGTHS = {
    "m meter meters metre metres metros metri": 1.0,
    "cm centimeter centimeters centimetres": 0.01,
    "mm millimeter millimeters millimetres": 0.001,
    "in inch inches": 0.0254,
    "ft feet": 0.3048,
    "px pixel pixels": None,
}
_GRAVITY = 9.80665
_CYRILLIC = str.maketrans("градсекм", "gradsekm")


def _key(text: str) -> str:
    text = unicodedata.normalize("NFKC", re.sub("[º˚]", "°", text)).casefold().replace("−", "-")
    text = re.sub(r"[ _]per[ _]|_", "/", text.strip().translate(_CYRILLIC))
    text = re.sub(r"[\s^{}*·⋅.]", "", text)
    text = re.sub(r"/?s-([12])$", r"/s\1", text).replace("/sec", "/s").replace("/sond", "/s")
    return text.replace("/s/s", "/s2").replace("/s1", "/s")


def _table() -> dict[str, Unit]:
    units: dict[str, Unit] = {}

    def add(spellings: str, kind: Kind, to_si: float | None = None, per: str = "") -> None:
        words = [word + per for word in spellings.split()]
        units.update({_key(word): Unit(words[0], kind, to_si) for word in words})

    for spellings, seconds in _TIMES.items():
        add(spellings, Kind.TIME, seconds)
    for spellings, radians in _ANGLES.items():
        add(spellings, Kind.ANGLE, radians)
        add(spellings, Kind.RATE, radians, "/s")
        add(spellings, Kind.OTHER, None, "/s²")
    for spellings, metres in _LENGTHS.items():
        add(spellings, Kind.POSITION, metres)
        add(spellings, Kind.VELOCITY, metres, "/s")
        add(spellings, Kind.ACCELERATION, metres, "/s²")
    add("rpm", Kind.RATE, math.tau / 60)
    add("g", Kind.ACCELERATION, _GRAVITY)
    add("mg", Kind.ACCELERATION, _GRAVITY / 1000)
    for spellings in ("Hz", "J", "mJ", "kg", "°C", "frames frame"):
        add(spellings, Kind.OTHER)
    for spellings in ("V volt volts", "mV", "A", "mA", "N newtons", "µT uT", "mT", "lx", "%"):
        add(spellings, Kind.UNKNOWN)
    add("counts count ticks steps raw adc lsb", Kind.UNKNOWN)
    return units | {"dps": units["°/s"], "mps": units["m/s"], "mps2": units["m/s2"]}


UNITS = _table()


@functools.lru_cache(maxsize=4096)
def unit_named(text: str) -> Unit | None:
    return UNITS.get(_key(text))


def with_unit(column: Column, unit: str) -> Column:
    found = unit_named(unit)
    if found is None or found.kind in (Kind.TIME, Kind.OTHER):
        known = {
            each.symbol: None for each in UNITS.values() if each.kind not in (Kind.TIME, Kind.OTHER)
        }
        listed = ", ".join(known).replace("°", "deg").replace("²", "2")
        raise ValueError(f'"{unit}" is not a unit of a signal. The units are {listed}.')
    return dataclasses.replace(column, kind=found.kind, unit=found.symbol, to_si=found.to_si)
