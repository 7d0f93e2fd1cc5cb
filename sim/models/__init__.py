"""The types of pendulum, one to a module."""
