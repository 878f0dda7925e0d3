"""The errors that name a cause which a person can mend."""


class CodedError(Exception):
    """A message code with its values; the application turns it into a sentence."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values


class VisionError(CodedError):
    """A picture, a source or a profile that vision or calibration cannot use."""
