"""Hashed word and character n-grams. They catch idioms and rare words that MiniLM never learned."""

import re
import zlib

import numpy as np
from numpy.typing import NDArray

from gate.classifiers.arrays import Floats

BUCKETS = 1 << 18

_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]+")


def count(text: str) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Buckets and their counts: first of words and word pairs, then of pieces of words."""
    words = _WORD.findall(text.lower())
    pairs = [f"w {' '.join(words[i : i + n])}" for n in (1, 2) for i in range(len(words) - n + 1)]
    padded = [f" {word} " for word in words]
    pieces = [w[i : i + n] for w in padded for n in (3, 4, 5) for i in range(len(w) - n + 1)]
    hashed = ([zlib.crc32(gram.encode()) % BUCKETS for gram in grams] for grams in (pairs, pieces))
    return [np.unique(np.array(buckets, np.int64), return_counts=True) for buckets in hashed]


def features(text: str, rarity: Floats) -> tuple[NDArray[np.int64], Floats]:
    """A sparse TF-IDF vector, as buckets and values. Each of the two kinds has length one."""
    buckets, values = [], []
    for found, counts in count(text):
        weighted = (1 + np.log(counts)) * rarity[found]
        buckets.append(found)
        values.append(weighted / (np.linalg.norm(weighted) or 1))
    return np.concatenate(buckets), np.concatenate(values).astype(np.float32)
