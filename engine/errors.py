"""The one error that users are meant to see."""

__all__ = ["InputError"]


class InputError(ValueError):
    """Something to change in a file or a setting. The message is one line of plain text that says what."""
