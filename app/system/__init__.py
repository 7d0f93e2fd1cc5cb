"""Files, streams, signals and languages, as each operating system has them."""
