"""The names of the aids, as commands and as keys of an exhibit file."""

LOW_REACH, LARGE_TEXT, HIGH_CONTRAST = AIDS = ("low_reach", "large_text", "high_contrast")
