"""What an exhibit puts around its scene: the wall label, and the buttons."""
