"""The lab's plots and sweeps."""
