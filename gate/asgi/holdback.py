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
_LONGEST_BURST = 50_000  # Text that comes at once is no live stream.
_LONGEST_DOUBT = 1000  # Past this, what has failed is not read again until the end.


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
        self._unpassed: list[Piece] = []
        self._context: dict[tuple[str, str], str] = {}
        self._length = self._checked = self._passed = 0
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
        self._is_live &= self._length - self._passed <= _LONGEST_BURST
        for piece in said if self._is_live else ():
            if self._unpassed and _same_text(self._unpassed[-1], piece):
                piece = piece._replace(text=self._unpassed.pop().text + piece.text)
            self._unpassed.append(piece)

    def next_sentence(self) -> ModelReply | None:
        """If another has ended: all that have yet to pass, each text with the words before them."""
        if not (self._is_live and self._unpassed and self._unpassed[-1].kind in _LIVE):
            return None
        *ended, last = self._unpassed
        # The fields of JSON mean something only together.
        is_json = last.kind == "prose" and _JSON.search(
            self._in_context(last).text, 0, _LONGEST_DOUBT
        )
        if is_json or self._checked - self._passed > _LONGEST_DOUBT:
            self._is_live = False
            return None
        start = self._length - len(last.text)
        if not (end := _sentence_end(last.text, max(self._checked - start, 0))):
            return None
        self._checked = start + end
        pieces = (each for each in (*ended, last._replace(text=last.text[:end])) if each.text)
        return replace(reply_of(map(self._in_context, pieces)), is_partial=True)

    def note_passed(self) -> None:
        """What has been checked becomes the context of what follows."""
        self._passed, pieces, self._unpassed = self._checked, self._unpassed, []
        if pieces and (left := self._length - self._checked):
            last = pieces.pop()
            pieces.append(last._replace(text=last.text[:-left]))
            self._unpassed = [last._replace(text=last.text[-left:])]
        for piece in pieces:
            self._context[piece.key, piece.kind] = _last_sentences(self._in_context(piece).text)

    def everything(self, *, is_partial: bool) -> ModelReply:
        objects = tuple(event.content for event in self._waiting)
        return replace(self._texts.reply(), objects=objects, is_partial=is_partial)

    def release_sentences(self) -> bytes:
        """Those that have passed. An event that runs beyond them may be split."""
        count = 0
        for position, event in enumerate(self._waiting):
            if event.holds or event.start >= self._passed:
                break
            if event.end > self._passed:
                count = position + 1 if self._split(position) else count
                break
            if event.said and event.said[-1].kind in _LIVE:
                count = position + 1
        return self._release(count)

    def release_words(self) -> bytes:
        """After `everything` so far has passed."""
        self._checked = self._length
        self.note_passed()
        return self._release(max((i + 1 for i, e in enumerate(self._waiting) if e.said), default=0))

    def release_all(self) -> bytes:
        return self._release(len(self._waiting))

    def _in_context(self, piece: Piece) -> Piece:
        return piece._replace(text=self._context.get((piece.key, piece.kind), "") + piece.text)

    def _split(self, position: int) -> bool:
        event = self._waiting[position]
        if len(event.said) != 1 or not self._call.can_split(event.content):
            return False
        [piece], at = event.said, self._passed - event.start
        halves = []
        for start, text in ((event.start, piece.text[:at]), (self._passed, piece.text[at:])):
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


def _sentence_end(text: str, start: int) -> int:
    """Where the first sentence after `start` ends, or 0. A list's number or a rule is none."""
    limit = start + _LONGEST_SENTENCE
    letter = _LETTER.search(text, start, limit)
    found = letter and _SENTENCE_END.search(text, letter.end())
    if found and found.start() < limit:
        return found.end()
    return (text.rfind(" ", limit - _CONTEXT, limit) + 1 or limit) if len(text) > limit else 0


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
