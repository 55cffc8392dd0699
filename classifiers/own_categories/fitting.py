"""Fits one category to its examples."""

from typing import NamedTuple

EXAMPLES = "examples"  # The key of all the categories' fingerprint.


class Examples(NamedTuple):
    refuse: tuple[str, ...]
    answer: tuple[str, ...]
