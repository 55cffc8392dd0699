"""Which events of a checked stream wait, what is to be checked next, and what that releases."""

import re
from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

from gate.protocols.base import Call
from gate.protocols.replies import HOLD, Object, Piece, Texts, reply_of
from gate.reply import ModelReply

_LIVE = ("prose", "reasoning")
_CLOSERS = "\"')\\]*_\u201d\u2019\u00bb\u300d\uff09"
# Not every full stop ends one: "3.5", "1. First", "e.g. this", "Dr. Who".
_SENTENCE_END = re.compile(
    rf"(?:(?:(?<!\d)(?<!\b\w)(?<!\b[DM]r)(?<!\bMrs)(?<!\bMs)\.|[!?\u2026])[{_CLOSERS}]*(?!\S)"
    r"|(?:(?<=\w \d)|(?<=\d\d))\.(?= [^\W\d])"
    rf"|[\u3002\uff01\uff1f\u061f\u0964\u06d4][{_CLOSERS}]*|\n)\s*"
)
_LETTER = re.compile(r"[^\W\d_]")
_JSON = re.compile(r'\{\s*"')
_LONGEST_SENTENCE = 500  # Characters. Some scripts mark no sentence's end.
_CONTEXT = 240


class _Event(NamedTuple):
    frame: bytes
    content: Object
    said: list[Piece]  # What is new in it.
    start: int  # Counted in the characters of all the stream's texts.
    holds: bool

    @property
    def end(self) -> int:
        """Of its words. White space after them needs no check."""
        return self.start + len("".join(piece.text for piece in self.said).rstrip())


class Holdback:
    """Events leave in their order, once every sentence that they touch has passed its check.

    Those without words wait for the next sentence, so that the stream can always be ended well.
    """

    def __init__(self, call: Call, *, is_live: bool) -> None:
        self.size = 0  # Of the waiting events, in bytes.
        self.can_take_a_refusal = not call.wants_json and call.choices == 1
        self._call = call
        self._is_live = is_live and self.can_take_a_refusal
        self._waiting: deque[_Event] = deque()
        self._texts = Texts()
        self._unchecked: list[Piece] = []
        self._context: dict[tuple[str, str], str] = {}
        self._length = self._checked = 0
        self._ends_in_prose = False

    @property
    def has_words(self) -> bool:
        return bool(self._waiting) and self._waiting[0].start < self._length

    @property
    def ends_in_prose(self) -> bool:
        """Whether what has been released can be followed by a refusal."""
        return self.can_take_a_refusal and self._ends_in_prose

    def add(self, frame: bytes, content: Object) -> None:
        pieces = list(self._call.pieces(content))
        said = [new for piece in pieces if (new := self._texts.add(piece)).text]
        self._waiting.append(_Event(frame, content, said, self._length, HOLD in pieces))
        self.size += len(frame)
        self._length += sum(len(piece.text) for piece in said)
        self._is_live &= HOLD not in pieces
        for piece in said if self._is_live else ():
            if self._unchecked and _same_text(self._unchecked[-1], piece):
                piece = piece._replace(text=self._unchecked.pop().text + piece.text)
            self._unchecked.append(piece)

    def next_sentences(self) -> ModelReply | None:
        """Those that have ended since the last call, each text with the words before them."""
        if not (self._is_live and self._unchecked and self._unchecked[-1].kind in _LIVE):
            return None
        *ended, last = self._unchecked
        if last.kind == "prose" and _JSON.search(self._before(last) + last.text):
            self._is_live = False  # Its fields mean something only together.
            return None
        if not (end := _sentences_end(last.text)):
            return None
        ended.append(last._replace(text=last.text[:end]))
        self._unchecked = [last._replace(text=last.text[end:])]
        self._checked = self._length - len(last.text) + end
        return replace(reply_of(self._in_context(ended)), is_partial=True)

    def everything(self, *, is_partial: bool) -> ModelReply:
        objects = tuple(event.content for event in self._waiting)
        return replace(self._texts.reply(), objects=objects, is_partial=is_partial)

    def release_sentences(self) -> bytes:
        """After `next_sentences` has passed. An event that runs past them may be split."""
        count = 0
        for position, event in enumerate(self._waiting):
            if event.start >= self._checked:
                break
            if event.end > self._checked:
                count = position + 1 if self._split(position) else count
                break
            if event.said and event.said[-1].kind in _LIVE:
                count = position + 1
        return self._release(count)

    def release_words(self) -> bytes:
        """After `everything` so far has passed."""
        self._in_context(self._unchecked)
        self._unchecked, self._checked = [], self._length
        return self._release(max((i + 1 for i, e in enumerate(self._waiting) if e.said), default=0))

    def release_all(self) -> bytes:
        return self._release(len(self._waiting))

    def _before(self, piece: Piece) -> str:
        return self._context.get((piece.key, piece.kind), "")

    def _in_context(self, pieces: list[Piece]) -> list[Piece]:
        """Each with the words before it. It then becomes those of the next."""
        passages = []
        for piece in (each for each in pieces if each.text):
            passages.append(passage := piece._replace(text=self._before(piece) + piece.text))
            self._context[piece.key, piece.kind] = _last_sentences(passage.text)
        return passages

    def _split(self, position: int) -> bool:
        event = self._waiting[position]
        if len(event.said) != 1 or not self._call.can_split(event.content):
            return False
        [piece], at = event.said, self._checked - event.start
        halves = []
        for start, text in ((event.start, piece.text[:at]), (self._checked, piece.text[at:])):
            content, half = _with_text(event.content, piece.text, text), piece._replace(text=text)
            if [each.text for each in self._call.pieces(content) if each.text] != [text]:
                return False
            halves.append(_Event(self._call.frame(content), content, [half], start, holds=False))
        self._waiting[position] = halves[1]
        self._waiting.insert(position, halves[0])
        self.size += sum(len(half.frame) for half in halves) - len(event.frame)
        return True

    def _release(self, count: int) -> bytes:
        events = [self._waiting.popleft() for _ in range(count)]
        for event in events:
            self.can_take_a_refusal &= not event.holds
            self._ends_in_prose = bool(event.said) and event.said[-1].kind in _LIVE
        data = b"".join(event.frame for event in events)
        self.size -= len(data)
        return data


def _same_text(first: Piece, second: Piece) -> bool:
    return (first.key, first.kind) == (second.key, second.kind)


def _sentences_end(text: str) -> int:
    """Where the last whole sentence ends, or 0. A list's number or a rule is no sentence."""
    end = max((found.end() for found in _SENTENCE_END.finditer(text)), default=0)
    if len(text) - end > _LONGEST_SENTENCE:
        return text.rfind(" ", len(text) - _CONTEXT) + 1 or len(text)
    return end if end > _LONGEST_SENTENCE or _LETTER.search(text, 0, end) else 0


def _last_sentences(text: str) -> str:
    """A cut inside a sentence could reverse its meaning, so it is made there only in a long one."""
    if len(text) <= _CONTEXT:
        return text
    found = _SENTENCE_END.search(text, len(text) - _CONTEXT)
    return text[found.end() :] if found else text[-_CONTEXT:]


def _with_text(content: Any, old: str, new: str) -> Any:
    if isinstance(content, dict):
        return {
            key: value if key in ("type", "role", "id") else _with_text(value, old, new)
            for key, value in content.items()
        }
    if isinstance(content, list):
        return [_with_text(each, old, new) for each in content]
    return new if content == old else content
