"""A recording of a real pendulum, beside the simulation that is fitted to it."""
