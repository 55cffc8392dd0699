"""A text encoder's upper layers, tuned to label each window of a text and to tag its tokens."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple, Self

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, softmax
from gate.classifiers.cache import Lazy
from gate.classifiers.encoders.base import BATCH, TextEncoder, of_like_length
from gate.classifiers.encoders.vocabulary import Tokens
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.runtime.graph import Graph, Weights
from gate.classifiers.runtime.session import Session
from gate.classifiers.text.windows import Span, windows

Origin = Literal["user", "system", "schema"]

_IN_CONTEXT = 64  # Texts at a time.
_MAX_TOKENS = 480  # The encoder has no more positions.
_WORD_PART = re.compile(r"[^\W\u3040-\u9fff]|[\u0900-\u0963\u0966-\u0dff]")
_PUNCTUATION = " \t\n.,;:!?\"'()[]{}\u00bf\u00a1\u201c\u201d\u3002\uff0c\uff1f\uff01\u061f"


@dataclass(frozen=True)
class Subject:
    """The words that a score is about."""

    words: str = ""
    passage: str = ""
    topic: str = ""  # The kind of trait or condition, where the head can tell.
    origin: Origin = "user"
    turns_back: int = 0  # Of the user's turn that holds them. The latest is 0.


class InContext(NamedTuple):
    """A text with its role, and the tokens of others that bear on it, each with a role too."""

    text: str
    tokens: Tokens
    role: int
    context: Sequence[tuple[int, tuple[int, ...]]]


@dataclass(frozen=True)
class Window:
    text: str  # All of it, which `offsets` refer to.
    ids: Sequence[int]
    offsets: Sequence[Span]
    logits: Floats  # (labels,)
    tags: Floats  # (tokens, tags), as probabilities.

    @property
    def passage(self) -> str:
        return self.text[self.offsets[0][0] : self.offsets[-1][1]].strip()

    def tagged(self, tag: int, peak: float = 0.5) -> list[Span]:
        """Where in the text the runs of tokens with this tag are, if they reach `peak`."""
        strengths = self.tags[:, tag]
        runs = (run for run in _runs(strengths >= 0.5) if strengths[slice(*run)].max() >= peak)
        return list(map(self._whole_words, runs))

    def subject(self, tag: int) -> Subject:
        """The run that has the tag most strongly, however weak that is."""
        strengths = self.tags[:, tag]
        runs = _runs(strengths >= strengths.max() / 2)
        run = max(runs, key=lambda span: strengths[span[0] : span[1]].max())
        return Subject(self.words(self._whole_words(run)) or self.passage, self.passage)

    def words(self, span: Span) -> str:
        return self.text[span[0] : span[1]].strip(_PUNCTUATION)

    def _whole_words(self, run: Span) -> Span:
        def splits_word(position: int) -> bool:
            return all(map(_WORD_PART.match, self.text[position - 1 : position + 1]))

        start, end = self.offsets[run[0]][0], self.offsets[run[1] - 1][1]
        while start > self.offsets[0][0] and splits_word(start):
            start -= 1
        while end < self.offsets[-1][1] and splits_word(end):
            end += 1
        return start, end


class Tagger:
    def __init__(self, encoder: TextEncoder, weights: Weights) -> None:
        self._encoder = encoder
        self._bias = weights("bias")
        # A deployment may never need this head.
        self.session = Lazy(partial(_load, encoder, weights))

    @classmethod
    def adapted(cls, encoder: TextEncoder, file: HeadFile) -> Self:
        """From a head that holds only a low-rank change to each matrix, and so is small."""
        return cls(encoder, adapted_weights(encoder, file))

    def run(self, batch: Sequence[Sequence[int]]) -> list[Floats]:
        """Each token's votes, focus and tags, as logits."""
        hidden, mask = self._encoder.hidden_states(batch)
        return self.session.get()(hidden=hidden, mask=mask)

    def read(self, text: str, is_wanted: Callable[[str], bool] | None = None) -> Iterator[Window]:
        encoding = self._encoder.tokenize(text)
        offsets = encoding.offsets
        ranges = list(windows(text, offsets))
        if is_wanted:
            ranges = [
                (a, b) for a, b in ranges if is_wanted(text[offsets[a][0] : offsets[b - 1][1]])
            ]
        return self.read_ranges(text, encoding, ranges)

    def read_ranges(self, text: str, encoding: Tokens, ranges: Sequence[Span]) -> Iterator[Window]:
        ids, offsets = encoding.ids, encoding.offsets
        for first in range(0, len(ranges), BATCH):
            batch = ranges[first : first + BATCH]
            votes, focus, tags = self.run([ids[start:end] for start, end in batch])
            for row, (start, end) in enumerate(batch):
                tokens = Tokens(ids[start:end], offsets[start:end])
                yield self._window(text, tokens, votes[row], focus[row], tags[row])

    def read_in_context(self, texts: Sequence[InContext], roles: Floats) -> list[Window | None]:
        """None for a text with no tokens.

        The lower layers read each text and each context alone, so one that many share is read
        once. The upper layers read them together, and only the text's own tokens vote.
        """
        found: list[Window | None] = [None] * len(texts)
        for first in range(0, len(texts), _IN_CONTEXT):
            some = texts[first : first + _IN_CONTEXT]
            own = {i: tuple(t.tokens.ids[:_MAX_TOKENS]) for i, t in enumerate(some) if t.tokens.ids}
            others = (ids for i in own for _, ids in some[i].context)
            hidden = dict(encode_each(self._encoder, {*own.values(), *others}))
            joined = {
                i: np.concatenate(
                    [
                        hidden[ids] + roles[some[i].role],
                        *(hidden[other][1:-1] + roles[role] for role, other in some[i].context),
                    ]
                )
                for i, ids in own.items()
            }
            for batch in of_like_length({i: len(rows) for i, rows in joined.items()}):
                outputs = self.run_upper([joined[i] for i in batch])
                for i, *rows in zip(batch, *outputs, strict=True):
                    tokens = Tokens(own[i], some[i].tokens.offsets[:_MAX_TOKENS])
                    found[first + i] = self._window(some[i].text, tokens, *rows)
        return found

    def run_upper(self, batch: Sequence[Floats]) -> list[Floats]:
        """`run`, on what the lower layers have made of each text."""
        hidden = np.zeros((len(batch), max(map(len, batch)), batch[0].shape[1]), np.float32)
        mask = np.zeros(hidden.shape[:2], np.int32)
        for row, states in enumerate(batch):
            hidden[row, : len(states)], mask[row, : len(states)] = states, 1
        return self.session.get()(hidden=hidden, mask=mask)

    def _window(
        self, text: str, tokens: Tokens, votes: Floats, focus: Floats, tags: Floats
    ) -> Window:
        length = len(tokens.ids) + 2
        # Each label weighs the tokens in its own way, so padding does not dilute it.
        logits = (softmax(focus[:length].T) * votes[:length].T).sum(axis=1) + self._bias
        return Window(text, tokens.ids, tokens.offsets, logits, sigmoid(tags[1 : length - 1]))


def adapted_weights(encoder: TextEncoder, file: HeadFile) -> Weights:
    def weights(name: str) -> Floats:
        if f"{name}.up" not in file.tensors:
            return file.tensor(name)
        change = file.tensor(f"{name}.up") @ file.tensor(f"{name}.down")
        changed: Floats = encoder.upper_weights(name) + change
        return changed

    return weights


def encode_each(
    encoder: TextEncoder, texts: Iterable[tuple[int, ...]]
) -> Iterator[tuple[tuple[int, ...], Floats]]:
    """The lower layers' output for each text's tokens, between the start and end marks."""
    for batch in of_like_length({ids: len(ids) + 2 for ids in sorted(texts)}):
        for ids, hidden in zip(batch, encoder.encode(batch)[0], strict=True):
            yield ids, hidden[: len(ids) + 2]


def _load(encoder: TextEncoder, weights: Weights) -> Session:
    graph = Graph(weights, int8=encoder.runtime.is_int8)
    x = encoder.upper.on_hidden_states(graph)
    outputs = {name: graph.linear(x, name) for name in ("votes", "focus", "tags")}
    return encoder.runtime.load(graph.serialize(outputs, half_is_safe=True))


def _runs(marked: Sequence[bool] | np.ndarray) -> Iterator[Span]:
    start = 0
    for is_marked, group in groupby(marked):
        end = start + len(list(group))
        if is_marked:
            yield start, end
        start = end
