"""Fitting a mechanism's constants to measured motion."""

MODELS = ("simple", "double", "spring")
