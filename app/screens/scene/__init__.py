"""The running scene, which lies under every other screen."""
