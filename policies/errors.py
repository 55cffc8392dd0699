"""What this package raises."""


class InvalidPolicyError(Exception):
    """A policy cannot be used. The message names the file, the key and the fix."""
