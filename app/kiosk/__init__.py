"""Exhibition mode: a locked tour that hands over to visitors, and the process that keeps it up."""
