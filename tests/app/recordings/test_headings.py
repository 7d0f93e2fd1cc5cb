import math
from pathlib import Path

import numpy as np
import pytest

from app.recordings.headings import find_column, meaning
from app.recordings.recording import Column, Kind, RecordingError
from app.recordings.units import with_unit

DEGREE = math.pi / 180
HEADINGS = {
    (Kind.TIME, None): "t|Zeit|temps|Tiempo|tempo|Tijd|時間|timestamp|t1",
    (Kind.TIME, 1): "time_s|Zeit t / s|t/s|Latest: Time (s)|seconds_elapsed|時間（秒）|Zeit in s",
    (Kind.TIME, 1e-3): "millis|ms|timeMs|t_ms|Time [ms]|time ms",
    (Kind.TIME, 1e-6): "micros|t (µs)|t_us",
    (Kind.ANGLE, None): "θ|θ_{r}|theta2|Winkel|ángulo|ângulo|angolo|Hoek|角度|Angular position",
    (Kind.ANGLE, 1): "theta1_rad|Weg &b_A1 / rad|Angle, Ch 1+2 (rad) Run #1|θ (rad)",
    (Kind.ANGLE, DEGREE): "Winkel in Grad|angleDeg|p1_angle2|ángulo (º)|Angle°|角度 (度)",
    (Kind.POSITION, None): "x|y2|pixelx|x (px)|Weg s|Posición|posizione|位置|x_{mass A}",
    (Kind.POSITION, 0.01): "x_cm|Auslenkung [cm]|Position (cm)",
    (Kind.RATE, None): "ω|omega|Winkelgeschwindigkeit|vitesse angulaire|velocità angolare|"
    "hoeksnelheid|角速度|gyroX|theta1_dot|Velocidad angular",
    (Kind.RATE, 1): "wx|omega_rad_s|Rotation x (rad/s)|w / rad/s|ω (rad·s⁻¹)|w (radians/second)",
    (Kind.RATE, DEGREE): "gyro_dps|ω (°/s)|rate_deg_per_s",
    (Kind.VELOCITY, None): "v_{x}|vx|Geschwindigkeit|vitesse|velocidade|snelheid|速度",
    (Kind.ACCELERATION, None): "a_{x}|accX|accélération|aceleración|versnelling|加速度",
    (Kind.ACCELERATION, 1): "Acceleration x (m/s^2)|a (m/s/s)|Beschleunigung (m s^-2)|ax_m_s2",
    (Kind.ACCELERATION, 9.80665): "gFx|ax (g)|accel_x_g",
    (Kind.OTHER, None): "frame|index|Angular Acceleration (rad/s²)|Absolute acceleration (m/s^2)|"
    "FFT fft / rad|Frequenz f / Hz|Kinetic energy|"
    "p1_kinetic|Period (s)|Time shift (s)|TgF|θ_{v}|角加速度",
    (Kind.UNKNOWN, None): "|func|Spannung U / V|Force (N)|Angle (counts)|analog in|Pendulum A",
}


@pytest.mark.parametrize(("kind", "to_si"), HEADINGS)
def test_what_a_heading_means(kind, to_si):
    headings = HEADINGS[kind, to_si].split("|")
    found = {heading: (meaning(heading).kind, meaning(heading).to_si) for heading in headings}
    assert found == dict.fromkeys(headings, (kind, to_si))


def test_axes():
    headings = ["gFx", "v_{y}", "Gyroscope z (rad/s)", "pixely", "Velocity", "max", "f (Hz)"]
    assert [meaning(heading).axis for heading in headings] == ["x", "y", "z", "y", "", "", ""]


COLUMNS = [
    Column(number, heading, np.zeros(1))
    for number, heading in [(2, "x"), (3, "X"), (4, "Angle (rad)"), (5, "Angle rate"), (2, "x")]
]


@pytest.mark.parametrize(
    ("name", "place"), [("2", 0), ("x", 0), ("X", 1), ("angle(RAD)", 2), ("angle", 2), ("rate", 3)]
)
def test_a_column_is_found(name, place):
    assert find_column(Path("a.csv"), COLUMNS, name, "--signal") is COLUMNS[place]


@pytest.mark.parametrize("name", ["ang", "9", "mass", ""])
def test_a_name_that_fits_none_or_several_lists_the_candidates(name):
    with pytest.raises(RecordingError, match=r'4 "Angle \(rad\)", 5 "Angle rate"') as error:
        find_column(Path("a.csv"), COLUMNS, name, "--signal")
    assert "--signal" in str(error.value)


def test_a_unit_given_by_flag():
    column = with_unit(COLUMNS[0], "deg/s")
    assert (column.kind, column.unit, column.to_si) == (Kind.RATE, "°/s", DEGREE)
    with pytest.raises(ValueError, match=r"furlong.*deg.*cm"):
        with_unit(column, "furlong")
