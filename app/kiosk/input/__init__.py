"""An exhibit's buttons and sticks, and whether somebody is there."""
