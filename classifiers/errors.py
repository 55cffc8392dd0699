"""What this package raises. `gate` translates these into its own errors."""


class ClassifierError(Exception):
    """Base of this package's errors."""


class ModelFileError(ClassifierError):
    """An encoder or a head is missing, damaged or of the wrong kind."""


class ImageError(ClassifierError):
    """An image cannot be decoded."""


class ImageTooLargeError(ImageError):
    """An image has more pixels than the limit."""


class DataError(ClassifierError):
    """Training data is missing or malformed."""
