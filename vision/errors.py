"""The error that vision and calibration raise for input that they cannot use."""


class VisionError(Exception):
    """A message code with its values; the application turns it into a sentence."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values
