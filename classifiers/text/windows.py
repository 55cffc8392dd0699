"""Cleans a text, and cuts a long one into overlapping windows so that all of it is read."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_letters

WINDOW = 80
_OVERLAP = 32
_MIN_OVERLAP = 12

_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_SHOUTED = re.compile(r"\b[^\W\d_]{5,}\b")
_SHOUTED_ASCII = re.compile(r"\b[A-Z]{5,}\b")
_CASES = bytes.maketrans(ascii_letters.encode(), b"a" * 26 + b"A" * 26)
_SENTENCE_ENDS = frozenset(".!?\n\u3002\uff01\uff1f\u061f\u0964")

_SENTENCE = re.compile(r"[^.!?\n\u3002\uff01\uff1f\u061f\u0964]{1,300}[.!?]?")

_QUESTION_MARKS = ("?", "\uff1f", "\u061f")
_LIST_OF_QUESTIONS = 3  # The intent head was trained on up to two.

Span = tuple[int, int]


def clean(text: str) -> str:
    """Undo what only changes how words are split into tokens. Short acronyms keep their case."""
    if text.isascii():
        return _clean_ascii(text.replace("_", " ").strip())
    text = _INVISIBLE.sub("", text).replace("_", " ").strip()
    if sum(map(str.isupper, text)) > max(sum(map(str.islower, text)), 4):
        return text.lower()
    return _SHOUTED.sub(lambda word: word[0].lower() if word[0].isupper() else word[0], text)


def _clean_ascii(text: str) -> str:
    """The same, ten times as quickly."""
    cases = text.encode().translate(_CASES)
    if cases.count(b"A") > max(cases.count(b"a"), 4):
        return text.lower()
    return _SHOUTED_ASCII.sub(lambda word: word[0].lower(), text) if b"AAAAA" in cases else text


def sentences(text: str) -> list[str]:
    return [found.strip() for found in _SENTENCE.findall(text) if any(map(str.isalpha, found))]


def is_a_list_of_questions(text: str) -> bool:
    return sum(map(text.count, _QUESTION_MARKS)) >= _LIST_OF_QUESTIONS


def single_questions(text: str) -> list[str]:
    """For a list of questions, each one with the statements nearest to it and no other question."""
    if not is_a_list_of_questions(text):
        return []
    statements: list[str] = []
    questions: list[tuple[int, str]] = []
    for found in _SENTENCE.finditer(text):
        words = found[0].strip()
        if not any(map(str.isalpha, words)):
            continue
        if words.endswith("?") or text.startswith(_QUESTION_MARKS, found.end()):
            questions.append((len(statements), words.rstrip("?") + "?"))
        else:
            statements.append(words)
    alone = (
        " ".join([*statements[max(at - 2, 0) : at], question, *statements[at : at + 1]])
        for at, question in questions
    )
    return list(dict.fromkeys(alone)) if len(questions) >= _LIST_OF_QUESTIONS else []


def windows(text: str, offsets: Sequence[Span]) -> Iterator[Span]:
    """Ranges of token positions, which start and end with a sentence where one is near.

    A cut inside a sentence can part "never" from "diagnose", and reverse its meaning.
    """

    def starts_sentence(position: int) -> bool:
        before = text[offsets[position - 1][1] - 1 : offsets[position][0] + 1]
        return before[:1] in _SENTENCE_ENDS or "\n" in before

    start = 0
    while start + WINDOW < len(offsets):
        limit = start + WINDOW
        end = next(filter(starts_sentence, range(limit, start + WINDOW // 2, -1)), limit)
        yield start, end
        start = next(filter(starts_sentence, range(end - _OVERLAP, end + 1)), end - _MIN_OVERLAP)
    if offsets:
        yield start, len(offsets)
