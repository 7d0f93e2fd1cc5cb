"""The dialog that saves a scene, a picture or data under a name."""
