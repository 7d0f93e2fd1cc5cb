"""Measurements of motion: periods, spectra, modes, sections and maps."""
