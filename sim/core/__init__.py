"""What every model is made of: parameters, equations and the figure that is drawn."""
