"""The chaos map beside its live pendulum."""
