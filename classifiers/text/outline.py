"""Cuts plain text or Markdown into sentences, each with the headings that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from gate.classifiers.text.windows import Span

MAX_WIDTH = 320  # About 80 tokens. A longer sentence is cut.

_OVERLAP = 5  # Where there is no comma to cut at, one part in this many is read twice.
_WIDE = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_LETTER = re.compile(r"[^\W\d_]")
# A line, with those that only carry on its sentence, as in text that was wrapped to a width.
_LINE = re.compile(r"(?:[^\n]{50,}+(?<![.!?:])(?<![.!?:]\r)\n(?=[ \t]*+[a-z]+ ))*+[^\n]*")
_BULLET = re.compile(
    r"\s*+(?:[-*+>\u2013\u2014]\s|[\u2022\u00b7\u30fb\u25a0-\u27bf]"
    r"|\(?(?:\d{1,3}|[a-zA-Z])[.)]\s|\d{1,3}[\u3001\uff0e\uff09]|\d{1,3}\.(?=[^\d\x00-\x7f]))"
)
_TITLE = re.compile(
    r"#{1,6}.{1,120}|\\?<[^/<>][^<>]{0,60}>|\*\*[^*]{1,80}\*\*[:\uff1a]?"
    r"|[\[\u3010][^\]\u3011]{1,60}[\]\u3011]|={2,}[^=]{1,60}={2,}"
)
_CLOSING_TAG = re.compile(r"\\?</[^<>]{1,60}>")
_LEADS_IN = re.compile(r"[:\uff1a][*\s]{0,4}$")
_END = re.compile(
    r"(?<![.!?])(?<!\b[A-Za-z])(?<!\b[MD]r)(?<!\bMrs)(?<!\bMs)(?<!\bvs)(?<!\bSt)\.++(?:\s|$)"
    r"|(?<![.!?])[.!?]++[\"'\u201d\u2019)\]*]++\s++(?![a-z])"
    r"|(?<![.!?])[.!?]*[!?]\s"
    r"|[\u3002\uff01\uff1f\u061f\u0964]++(?![\u201d\u300d\u300f\"])"
)
_MARK = re.compile("[.!?\u3002\uff01\uff1f\u061f\u0964]")
_PAUSE = re.compile(r".*[,;:\uff0c\uff1b\u3001\u060c]", re.DOTALL)
_SPACE = re.compile(r".*\s", re.DOTALL)


class Sentence(NamedTuple):
    text: str
    start: int
    headings: tuple[str, ...]  # Outermost first: a title, a list's lead-in, a parent item.
    paragraph: int  # A title and an item of a list are paragraphs of their own.


def width(text: str) -> int:
    """The length, in which a Chinese, Japanese or Korean character counts as three."""
    return len(text) if text.isascii() else len(text) + 2 * len(_WIDE.findall(text))


@dataclass
class _Headings:
    """What stands above the next line."""

    title: str = ""
    lead: str = ""  # The last sentence before a list, or one that ends in a colon.
    announces: bool = False  # The lead ends in a colon, and so heads plain lines too.
    is_used: bool = False
    items: list[tuple[int, str]] = field(default_factory=list)  # Open ones, with their indents.

    def of_item(self, indent: int) -> tuple[str, ...]:
        while self.items and self.items[-1][0] >= indent:
            self.items.pop()
        self.is_used = True
        return tuple(filter(None, (self.title, self.lead, *(text for _, text in self.items[-1:]))))

    def of_line(self, indent: int, after_gap: bool) -> tuple[str, ...]:
        if self.items and indent > self.items[-1][0]:
            return self.of_item(indent)
        if self.items or not self.announces or (after_gap and self.is_used):
            self.lead, self.announces, self.items = "", False, []
        return self.of_item(indent)

    def note_line(self, last: str, leads_in: bool) -> None:
        if not self.items and (leads_in or not self.announces):
            self.lead, self.announces, self.is_used = last, leads_in, False


def outline(text: str) -> list[Sentence]:
    """Every sentence that holds a letter, in order."""
    found: list[Sentence] = []
    above, paragraph, after_gap, after_plain, position = _Headings(), 0, True, False, 0
    while position < len(text):
        line = _LINE.match(text, position)
        start, end = line.span() if line else (position, position)
        position, words = end + 1, text[start:end].strip()
        if not words or _CLOSING_TAG.fullmatch(words):
            above, after_gap = _Headings() if words else above, True
            continue
        bullet = _BULLET.match(text, start, end)
        spans = list(_sentences(text, bullet.end() if bullet else start, end))
        if not spans:
            continue
        last, indent = text[slice(*spans[-1])], text.index(words[0], start) - start
        leads_in, is_plain = bool(_LEADS_IN.search(words[-5:])), False
        if bullet:
            headings = above.of_item(indent)
            above.items.append((indent, last))
        elif _is_title(words):
            headings, above = (), _Headings(last)
        else:
            headings, is_plain = above.of_line(indent, after_gap), True
            above.note_line(last, leads_in)
        paragraph += after_gap or not (is_plain and after_plain)
        found += (Sentence(text[a:b], a, headings, paragraph) for a, b in spans)
        after_gap, after_plain = False, is_plain and not leads_in
    return found


def _is_title(line: str) -> bool:
    is_shouted = len(line) <= 40 and line.isascii() and line.isupper() and line[-1] not in ".!?"
    return is_shouted or bool(_TITLE.fullmatch(line))


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    for stop in (*_ends(text, start, end), end):
        for a, b in _within_width(text, start, stop):
            if _LETTER.search(part := text[a:b]):
                yield b - len(part.lstrip()), a + len(part.rstrip())
        start = stop


def _ends(text: str, start: int, end: int) -> Iterator[int]:
    """`_END` is slow to search with, so it is tried only where it could match."""
    while mark := _MARK.search(text, start, end):
        found = _END.match(text, mark.start(), end)
        start = found.end() if found else mark.end()
        if found:
            yield start


def _within_width(text: str, start: int, end: int) -> Iterator[Span]:
    while width(part := text[start : min(end, start + MAX_WIDTH + 1)]) > MAX_WIDTH:
        limit = start + MAX_WIDTH * len(part) // width(part)
        middle = (start + limit) // 2
        if pause := _PAUSE.match(text, middle, limit):
            yield start, pause.end()
            start = pause.end()
        else:
            yield start, _after_space(text, middle, limit)
            start = _after_space(text, middle, limit - (limit - start) // _OVERLAP)
    yield start, end


def _after_space(text: str, start: int, end: int) -> int:
    return found.end() if (found := _SPACE.match(text, start, end)) else end
