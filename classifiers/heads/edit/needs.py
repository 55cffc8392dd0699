"""Turns the tags on an instruction into what it needs: things, with attributes and a number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gate.classifiers.heads.edit.lexicon import WORD, lexicon
from gate.classifiers.heads.tagger import Window
from gate.classifiers.text.windows import Span

TAGS = ("thing", "attribute")

_BESIDE = 4  # Characters that may part an attribute from its thing, as " de " does.
_SURE_TAG = 0.8


@dataclass(frozen=True)
class Need:
    thing: str
    words: str  # The thing as it was described.
    attributes: tuple[str, ...] = ()  # By their names in the lexicon.
    count: int = 1


def needs_in(window: Window) -> Iterator[Need]:
    described = window.tagged(TAGS.index("attribute"))
    for thing in window.tagged(TAGS.index("thing"), _SURE_TAG):
        if not window.words(thing):
            continue
        beside = [span for span in described if _distance(span, thing) <= _BESIDE]
        start, end = min(s for s, _ in (thing, *beside)), max(e for _, e in (thing, *beside))
        # Of "black and white", the tag may have caught only the last colour.
        nearby = WORD.findall(window.text[max(start - 24, 0) : start])[-2:]
        count, start = _count_before(window.text, start)
        if not lexicon().indefinite.isdisjoint(
            window.text[max(start - 12, 0) : start].lower().split()[-1:]
        ):
            continue
        attributes = _attributes([window.words(span) for span in beside], nearby)
        yield Need(window.words(thing), window.words((start, end)), attributes, count)


def _distance(first: Span, second: Span) -> int:
    return max(first[0] - second[1], second[0] - first[1])


def _attributes(phrases: Sequence[str], nearby: Sequence[str]) -> tuple[str, ...]:
    """Those that the lexicon has. Two of a kind, as in "black and white", cannot be compared."""
    known = lexicon().attribute_of
    words = (
        w for phrase in map(str.lower, phrases) for w in (phrase.rstrip("的"), *phrase.split())
    )
    names = {known[word] for word in words if word in known}
    said = names | {known[word] for word in map(str.lower, nearby) if word in known}
    return tuple(sorted(name for name in names if said.isdisjoint(lexicon().rivals(name))))


def _count_before(text: str, start: int) -> tuple[int, int]:
    """The number that stands just before a thing, or before its Chinese measure word."""
    offset = max(start - 24, 0)
    words = list(WORD.finditer(text[offset:start]))[::-1]
    for word in words[: 2 if words and "\u4e00" <= words[0][0] <= "\u9fff" else 1]:
        count = lexicon().number_of.get(word[0].lower())
        if count and len(text[offset + word.end() : start].strip()) <= 1:
            return count, offset + word.start()
    return 1, start
