"""The error that the application raises."""

from vision.errors import CodedError


class BadInput(CodedError):
    """A tap, a command or a file that cannot be used."""
