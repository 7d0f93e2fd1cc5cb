"""Edit mode: building pendulums by hand."""
