"""Integrates a crowd: many copies of one pendulum, kept in step in SIMD lanes."""
