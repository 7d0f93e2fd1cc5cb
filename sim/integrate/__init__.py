"""From a model's equations to its state some time later."""
