"""The program's name and release number."""

PROGRAM = "pendularium"
__version__ = "0.1.0"
