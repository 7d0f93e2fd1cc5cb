"""The parameters that several models share."""

from typing import NamedTuple

from sim.core.parameter import Parameter, Shape

MOST_LINKS = 2000
MOST_SINGLE_COPIES = 200
"""As many as are integrated one by one. More would be a crowd, which has a method of its own."""
MOST_IMPLICIT_COORDINATES = 100
"""Newton's method takes a time that goes with the cube of their number."""

GRAVITY = Parameter("gravity", "Downward acceleration", "m/s²", 0, 1e4, 9.81, usual=(0, 30))

LINKS = Parameter(
    "links", "Number of links; lists set it too", "", 1, MOST_LINKS, 1, Shape.COUNT, usual=(1, 100)
)
LENGTH = Parameter(
    "length", "Length of each link", "m", 1e-6, 1e4, 1, Shape.PER_LINK, usual=(0.02, 5)
)
MASS = Parameter(
    "mass", "Mass at the end of each link", "kg", 1e-6, 1e6, 1, Shape.PER_LINK, usual=(0.01, 100)
)
ANGLE = Parameter(
    "angle",
    "Starting angle from straight down, counter-clockwise",
    "degrees",
    -1e6,
    1e6,
    0,
    Shape.PER_LINK,
    usual=(-180, 180),
)
ANGULAR_VELOCITY = Parameter(
    "angular_velocity",
    "Starting rate of turn",
    "degrees/s",
    -1e6,
    1e6,
    0,
    Shape.PER_LINK,
    usual=(-720, 720),
)

DAMPING = Parameter(
    "damping", "Every mass feels the force −damping·m·v", "1/s", 0, 1e4, 0, usual=(1e-06, 10)
)
DRAG = Parameter(
    "drag",
    "Every point mass, and the far end of every bar, feels the force −drag·speed·v",
    "kg/m",
    0,
    1e6,
    0,
    usual=(1e-4, 10),
)
PIVOT = Parameter("pivot", "Where it hangs", "m", -1e4, 1e4, (0.0, 0.0), Shape.POINT)
COPIES = Parameter(
    "copies", "How many run side by side", "", 1, 1_000_000, 1, Shape.COUNT, usual=(1, 100000.0)
)
NUDGE = Parameter(
    "nudge",
    "Copy c, from 0, starts with c·nudge added to every angle",
    "degrees",
    -360,
    360,
    0,
    usual=(1e-09, 10),
)

DRIVE = (
    Parameter(
        "drive.amplitude",
        "The pivot is displaced by amplitude·sin(2π·frequency·t + phase)",
        "m",
        -1e3,
        1e3,
        (0.0, 0.0),
        Shape.POINT,
        usual=(1e-3, 1),
    ),
    Parameter("drive.frequency", "How fast the pivot shakes", "Hz", 0, 1000, 1, usual=(0.1, 100)),
    Parameter("drive.phase", "The drive's phase when the clock is zero", "degrees", -360, 360, 0),
    Parameter("drive.running", "Whether the drive is switched on", "", 0, 1, True, Shape.SWITCH),
)

TORQUE = (
    Parameter(
        "torque.amplitude",
        "The first link feels steady + amplitude·sin(2π·frequency·t + phase), counter-clockwise",
        "N·m",
        -1e9,
        1e9,
        0,
        usual=(0, 20),
    ),
    Parameter(
        "torque.frequency", "How fast the torque alternates", "Hz", 0, 1000, 1, usual=(0.05, 20)
    ),
    Parameter("torque.phase", "The torque's phase when the clock is zero", "degrees", -360, 360, 0),
    Parameter(
        "torque.steady", "The constant part of the torque", "N·m", -1e9, 1e9, 0, usual=(-20, 20)
    ),
)


class Method(NamedTuple):
    order: int
    is_implicit: bool


EXACT = "exact"
METHODS = {
    "euler": Method(1, False),
    "backward-euler": Method(1, True),
    "semi-implicit-euler": Method(1, False),
    "implicit-midpoint": Method(2, True),
    "rk4": Method(4, False),
}
"""The textbook methods, which take steps of a fixed length."""

METHOD = Parameter(
    "method", "How the motion is worked out", "", 0, 0, EXACT, Shape.WORD, (EXACT, *METHODS)
)
STEP = Parameter(
    "step", 'The time step of any method but "exact"', "s", 1e-6, 10, 0.01, usual=(0.001, 0.2)
)

COMMON = (DAMPING, DRAG, PIVOT, COPIES, NUDGE, METHOD, STEP, *DRIVE)
