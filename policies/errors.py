"""What this package raises, and how it suggests a fix."""

import difflib
from collections.abc import Sequence


class InvalidPolicyError(Exception):
    """A policy cannot be used. The message names the file, the key and the fix."""


def suggest(wrong: str, known: Sequence[str]) -> str:
    if close := difflib.get_close_matches(wrong.lower(), known, n=1):
        return f"Change it to {close[0]}"
    return f"Use one of {', '.join(known)}"
