class InputError(ValueError):
    """Bad input. It prints as on the command line, with the faulty part underlined.

    Attributes:
        message: What is wrong, on one line.
        hint: How to mend it, if modnim can tell.
        line: The line of the file that is at fault, from 1, if it is in a file.
    """

    __module__ = "modnim"

    def __init__(
        self,
        text: str,
        message: str | None = None,
        hint: str | None = None,
        line: int | None = None,
    ) -> None:
        super().__init__(text)
        self.message = message or text
        self.hint = hint
        self.line = line
