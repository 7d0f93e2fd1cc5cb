"""What keys and gamepads need in order to steer a hand on the screen."""
