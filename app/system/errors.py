"""Failures that the user can fix."""


class UserError(Exception):
    """Shown without a traceback. The message says what is wrong and what to do."""
