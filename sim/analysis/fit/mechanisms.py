"""The mechanisms that a recording can be fitted with, as formulas.

Motion does not tell mass, so each has a nominal one, and friction is given as what it does to the
acceleration: −viscous·q̇ − air·|q̇|·q̇ − dry·tanh(q̇/slip). The tanh is the sign of q̇, without the
jump that would leave the fit no derivative.
"""

from collections.abc import Mapping

from sim.analysis.fit.hypothesis import Unknown
from sim.models.custom.model import Custom

GRAVITY = 9.81
_SLIP = 0.002
"""Of the greatest speed."""

Mechanism = tuple[Custom, dict[str, Unknown]]


def simple(omega: float, swing: float) -> Mechanism:
    """`omega` is a guess at its angular frequency, and `swing` at its amplitude."""
    length, frictions = GRAVITY / omega**2, _frictions(omega, swing, "rad")
    model = Custom(
        constants={"L": length, **dict.fromkeys(frictions, 0)},
        ranges=_ranges(frictions),
        coordinates={"θ": 0},
        forces={"θ": f"-L^2*{_braking('θ′', omega * swing)}"},
        point=[{"name": "bob", "at": ["L*sin(θ)", "-L*cos(θ)"], "mass": 1}],
        rods=[["pivot", "bob"]],
    )
    return model, {"L": Unknown(length, "m"), **frictions}


def spring(omega: float, swing: float, unit: str | None) -> Mechanism:
    """It twists if `unit` is "rad", and otherwise bounces."""
    frictions, name = _frictions(omega, swing, unit), "θ" if unit == "rad" else "y"
    looks: dict[str, object]
    if unit == "rad":
        rim = {"name": "rim", "at": ["sin(θ)", "-cos(θ)"], "mass": 1, "radius": 0.09}
        looks = {"point": [rim], "plates": [["pivot", "rim"]]}
    else:
        length = float(f"{max(3.5 * swing, 0.05):.2g}")
        weight = {"name": "weight", "at": [0, f"y - {length}"], "mass": 1}
        looks = {"point": [weight], "springs": [["pivot", "weight", length]]}
    model = Custom(
        constants={"ω": omega, **dict.fromkeys(frictions, 0)},
        ranges=_ranges(frictions),
        coordinates={name: 0},
        lagrangian=f"{name}'^2/2 - ω^2*{name}^2/2",
        forces={name: f"-{_braking(f'{name}′', omega * swing)}"},
        **looks,
    )
    return model, {"ω": Unknown(omega / 2, "rad/s"), **frictions}


def double(shape: Mapping[str, float], swing: float) -> Mechanism:
    """Any two rigid bodies move as four numbers say, which `shape` guesses.

    `L1` is the upper arm's effective length, with the lower arm's mass put at the elbow, and `L2`
    is the lower arm's. `arm` is from the pivot to the elbow. `ratio` is the lower arm's moment of
    weight about the elbow, over that of the upper arm so loaded about the pivot.
    """
    omega = (GRAVITY / shape["L1"]) ** 0.5
    frictions = _frictions(omega, swing, "rad", "1") | _frictions(omega, swing, "rad", "2")
    speed = omega * swing
    model = Custom(
        constants={**shape, **dict.fromkeys(frictions, 0)},
        ranges=_ranges(frictions),
        coordinates={"θ1": 0, "θ2": 0},
        definitions={
            "bend": "θ2' - θ1'",
            "joint": f"ratio*L2*(viscous2*bend + dry2*tanh(bend/{_SLIP * speed:.2g}))",
            # The air meets the lower arm at the speed of its tip, to which both arms add.
            "along1": "arm*θ1' + L2*cos(θ1 - θ2)*θ2'",
            "along2": "L2*θ2' + arm*cos(θ1 - θ2)*θ1'",
            "drag": "ratio*air2/L2^2*sqrt(1e-12 + abs(arm*θ1'*along1 + L2*θ2'*along2))",
        },
        lagrangian="arm*(L1*θ1'^2/2 + g*cos(θ1)"
        " + ratio*(L2*θ2'^2/2 + arm*cos(θ1 - θ2)*θ1'*θ2' + g*cos(θ2)))",
        forces={
            "θ1": f"arm*(joint - drag*arm*along1 - L1*{_braking('θ1′', speed, '1')})",
            "θ2": "-arm*(joint + drag*L2*along2)",
        },
        point=[
            {"name": "elbow", "at": ["arm*sin(θ1)", "-arm*cos(θ1)"], "mass": 0.5},
            {
                "name": "tip",
                "at": ["arm*sin(θ1) + L2*sin(θ2)", "-arm*cos(θ1) - L2*cos(θ2)"],
                "mass": 0.5,
            },
        ],
        rods=[["pivot", "elbow"], ["elbow", "tip"]],
    )
    lengths = {
        name: Unknown(value, "" if name == "ratio" else "m") for name, value in shape.items()
    }
    return model, lengths | frictions


def _braking(rate: str, speed: float, joint: str = "") -> str:
    rate, slip = rate.replace("′", "'"), f"{_SLIP * speed:.2g}"
    terms = [f"viscous{joint}*{rate}", f"air{joint}*abs({rate})*{rate}"]
    return f"({' + '.join(terms)} + dry{joint}*tanh({rate}/{slip}))"


def _frictions(omega: float, swing: float, unit: str | None, joint: str = "") -> dict[str, Unknown]:
    """Each size would stop the swing within a few periods."""
    return {
        f"viscous{joint}": Unknown(0.2 * omega, "1/s", "viscous"),
        f"air{joint}": Unknown(0.2 / swing, unit and f"1/{unit}", "air"),
        f"dry{joint}": Unknown(0.1 * omega**2 * swing, unit and f"{unit}/s²", "dry"),
    }


def _ranges(frictions: Mapping[str, Unknown]) -> dict[str, list[float]]:
    return {name: [0, float(f"{each.size:.1g}")] for name, each in frictions.items()}
