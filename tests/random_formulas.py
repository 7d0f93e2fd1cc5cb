"""Seeded random formulas and mechanisms."""

ONE_ARGUMENT = [
    "sin",
    "cos",
    "tan",
    "asin",
    "acos",
    "atan",
    "sinh",
    "cosh",
    "tanh",
    "exp",
    "log",
    "sqrt",
    "abs",
]


def formula(chance, names, depth=3):
    """Well formed, and the same in Python once ^ is ** (if no name has a prime)."""
    if not depth or chance.random() < 0.15:
        return chance.choice([*names, *names, "2.0", "0.5", f"{chance.uniform(0, 3):.3f}"])
    a, b = (formula(chance, names, depth - 1) for _ in range(2))
    exponent = chance.choice(["2", "3", "-1", "2.5", "-0.5", "0.3", f"({b})"])
    return chance.choice(
        [
            *(f"{a} {sign} {b}" for sign in "+-*/"),
            *(f"({a}){sign}({b})" for sign in "*/"),
            f"-{a}",
            f"({a})^{exponent}",
            *[f"{chance.choice(ONE_ARGUMENT)}({a})"] * 3,
            f"{chance.choice(['atan2', 'min', 'max'])}({a}, {b})",
        ]
    )


def smooth(chance, names):
    a, b, c = (chance.choice(names) for _ in range(3))
    return f"{chance.choice(['sin', 'atan', 'tanh'])}({a} {chance.choice('+*')} {b})*cos({c})"


def mechanism(chance):
    """The keys of a custom pendulum: a chain of hinges and sliders, with odd things added.

    Only its forces may jump. A corner in a path is an impact, which no energy account covers.
    """
    coordinates = ["θ", "x", "Phi_2", "y"][: chance.randint(1, 4)]
    size, mass = (10 ** chance.choice([0, 0, chance.uniform(-6, 4)]) for _ in range(2))
    table = {
        "constants": {"l": size, "m": mass, "M": "2*m", "k": chance.uniform(-5, 50)},
        "coordinates": {name: chance.uniform(-3, 3) for name in coordinates},
        "rates": {name: chance.gauss(0, 3) for name in coordinates if chance.random() < 0.5},
        "point": [],
    }
    place, names = ["0", "0", "0"][: chance.choice([2, 2, 3])], [*coordinates, "t"]
    for name in coordinates:
        first, second = chance.sample(range(len(place)), 2)
        place[first] += f" + l*sin({name})" if chance.random() < 0.7 else f" + l*{name}"
        place[second] += f" - l*cos({name})"
        if chance.random() < 0.2:
            place[first] += f" + 0.1*l*{smooth(chance, names)}"
        table["point"].append({"name": name, "at": list(place), "mass": chance.choice("mM")})
    joints = ["pivot", *coordinates]
    table[chance.choice(["rods", "bars", "strings", "springs"])] = [
        list(pair) for pair in zip(joints, coordinates, strict=False)
    ]
    rates = [name + "'" for name in coordinates]
    extras = {key: f"m*l*{smooth(chance, names)}" for key in ("potential", "kinetic")}
    table |= {key: text for key, text in extras.items() if chance.random() < 0.3}
    if chance.random() < 0.3:
        table["forces"] = {coordinates[-1]: f"m*l^2*({formula(chance, names + rates, 2)})"}
    if chance.random() < 0.2 and not table.keys() & extras:
        kinetic = " + ".join(f"m*l^2*{rate}^2/2" for rate in rates)
        table["lagrangian"] = f"{kinetic} + m*l*k*{smooth(chance, names)}"
    return table
