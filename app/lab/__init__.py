"""The lab: instruments that measure, tune and rewind whatever scene is playing."""
