"""Finds phrases in text, whatever the letter case, accents, spacing or hyphens."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

# Scripts with no space between words, or with attached particles: Arabic, Thai, CJK, Hangul.
_UNSPACED = "\u0600-\u06ff\u0e00-\u0e7f\u1100-\u11ff\u3040-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # `\w` lacks Indic vowel signs.
_IGNORED = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_GAP = re.compile(r"[\s_\-\u2010-\u2015'\u2019]+")
_EDGE = ' .,;:!?"\u00bf\u00a1\u201c\u201d\u3002'


def fold(text: str) -> str:
    """The form in which phrases and text are compared."""
    plain = text.casefold()
    if not plain.isascii():
        plain = _IGNORED.sub("", unicodedata.normalize("NFKD", plain))
    return _GAP.sub(" ", plain).strip()


@lru_cache(maxsize=65536)
def _pattern(phrase: str) -> re.Pattern[str]:
    stem = fold(phrase.removesuffix("*"))
    pattern = re.escape(stem)
    if re.match(_LETTER, stem[0]):
        pattern = f"(?<!{_LETTER}){pattern}"
    if phrase.endswith("*"):
        pattern += f"{_LETTER}*"
    elif re.match(_LETTER, stem[-1]):
        pattern += f"(?!{_LETTER})"
    return re.compile(pattern)


def find(phrase: str, folded: str) -> re.Match[str] | None:
    """Look for whole words in folded text. A final `*` lets the last word go on."""
    return _pattern(phrase).search(folded)


def has_any(phrases: tuple[str, ...], folded: str) -> bool:
    return any(find(phrase, folded) for phrase in possible(phrases, folded))


def possible(phrases: tuple[str, ...], folded: str) -> Iterator[str]:
    """Those that `find` might find. Plain search is far quicker, and rules most of them out."""
    return compress(phrases, map(folded.__contains__, _stems(phrases)))


@lru_cache(maxsize=2048)
def _stems(phrases: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(fold(phrase.removesuffix("*")) for phrase in phrases)


def is_all_of(phrase: str, folded: str) -> bool:
    return fold(phrase).strip(_EDGE) == folded.strip(_EDGE)
