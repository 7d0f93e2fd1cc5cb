"""One measurement of many pendulums, each with its own value of some key."""

MEASURES = ("period", "amplitude", "section")
