"""Where the lab's panes go, and how a pointer or the keyboard works them."""
