"""What this package raises. `gate` translates these into its own errors."""


class ClassifierError(Exception):
    """Base of this package's errors."""


class ModelFileError(ClassifierError):
    """An encoder or a head is missing, damaged or of the wrong kind."""


class NotANumberError(ClassifierError):
    """A model gave NaN. It fails every comparison, so it would pass under any threshold."""

    def __init__(self) -> None:
        super().__init__("A model gave a result that is not a number.")


class ImageError(ClassifierError):
    """An image cannot be decoded."""


class ImageTooLargeError(ImageError):
    """An image has more pixels than the limit."""


class DataError(ClassifierError):
    """Training data is missing or malformed."""


class AbandonedError(ClassifierError):
    """Nobody waits for the result any more."""


class DeadlineError(ClassifierError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"Scoring took over {seconds:g} seconds (--max-scoring-seconds).")
