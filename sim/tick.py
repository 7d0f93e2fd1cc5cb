"""The fixed beat of all motion. 300 divides evenly into 25, 30, 50, 60 and 100 frames a second."""

TICKS_PER_SECOND = 300
TICK = 1 / TICKS_PER_SECOND
