"""Physics in SI units: x right, y up, angles in radians from straight down."""
