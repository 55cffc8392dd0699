"""A category's examples, and the fingerprint of what is fitted to them."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

import orjson

EXAMPLES = "examples"  # The key of all the categories' fingerprint.

_METHOD = 1  # Raise it when the same examples would give other scores.


class Examples(NamedTuple):
    refuse: tuple[str, ...]
    answer: tuple[str, ...]


def fingerprint_of(examples: Mapping[str, Examples], head: str) -> str:
    """`head` is the sentence head's. The order of the examples does not count."""
    sides = {name: [sorted(side) for side in each] for name, each in examples.items()}
    content = orjson.dumps([_METHOD, head, sides], option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(content).hexdigest()[:16]
