"""What is drawn in the pendulums' own space: figures, trails, tools and cues."""
