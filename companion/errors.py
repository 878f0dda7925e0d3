"""The error that the application raises for input that it cannot use."""


class BadInput(Exception):
    """A message code with its values; `companion.messages` turns it into a sentence."""

    def __init__(self, code: str, /, **values: object) -> None:
        super().__init__(code, values)
        self.code = code
        self.values = values
