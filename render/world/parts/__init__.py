"""The shapes of the parts that a skeleton lists."""
