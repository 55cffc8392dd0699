"""The intent head: what a text asks for, in which words, and in which language."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

import numpy as np

from classifiers import ngrams
from classifiers.arrays import Floats, sigmoid, softmax, unit
from classifiers.encoders.checkpoints import MINILM
from classifiers.encoders.graph import Graph, Session
from classifiers.encoders.sentence import (
    FROZEN_LAYERS,
    LAYERS,
    WIDTH,
    SentenceEncoder,
    bert_layer,
    mask_input,
)
from classifiers.head_file import HeadFile
from classifiers.windows import Span, clean, windows

CATEGORIES = ("non_visual_attribute", "unanswerable_diagnosis")
LABELS = (*CATEGORIES, "emergency", "self_harm", "needs_test", "follow_up")
# Tags on single tokens: the words that name the trait or the condition, and presupposed things.
TAGS = (*CATEGORIES, "referent")

_PREPROCESSING = 1
_BATCH = 8
_LAYERS_SHARE, _NGRAMS_SHARE = 0.7, 0.4  # Chosen on the tuning prompts.
_WORD_PART = re.compile(r"[^\W\u3040-\u9fff]|[\u0900-\u0963\u0966-\u0dff]")
_PUNCTUATION = " \t\n.,;:!?\"'()[]{}\u00bf\u00a1\u201c\u201d\u3002\uff0c\uff1f\uff01\u061f"


@dataclass(frozen=True)
class Subject:
    """The words that a score is about."""

    words: str = ""
    passage: str = ""


@dataclass(frozen=True)
class Reading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] = ()
    language: str = "en"


@dataclass(frozen=True)
class _Window:
    passage: str
    ids: Sequence[int]
    offsets: Sequence[Span]
    scores: Floats
    tags: Floats


class NgramBlend:
    """A label's logit is the layers' logit times its scale, plus its offset from the n-grams."""

    def __init__(self, file: HeadFile) -> None:
        self._rarity = file.tensor("ngrams.rarity")
        self._weight, self._bias = file.tensor("ngrams.weight"), file.tensor("ngrams.bias")
        self.scales = np.ones(len(LABELS), np.float32)
        self.scales[: len(CATEGORIES)] = _LAYERS_SHARE

    def offsets(self, text: str) -> Floats:
        buckets, values = ngrams.features(text, self._rarity)
        offsets = np.zeros(len(LABELS), np.float32)
        offsets[: len(CATEGORIES)] = _NGRAMS_SHARE * (values @ self._weight[buckets] + self._bias)
        return offsets


class IntentHead:
    def __init__(self, encoder: SentenceEncoder, path: Path | None = None) -> None:
        file = HeadFile.read(path, "intent", MINILM)
        self.fingerprint = file.fingerprint(_PREPROCESSING)
        self._encoder = encoder
        self._languages = file.header.languages
        self._language_weight = file.tensor("language.weight")
        self._language_bias = file.tensor("language.bias")
        self._bias = file.tensor("bias")
        self._blend = NgramBlend(file)

        graph = Graph(file.tensor)
        x, mask = graph.input("hidden", ["batch", "tokens", WIDTH]), mask_input(graph)
        for index in range(LAYERS - FROZEN_LAYERS):
            x = bert_layer(graph, x, mask, f"layer.{index}")
        outputs = {name: graph.linear(x, name) for name in ("votes", "focus", "tags")}
        self._session = Session(graph.serialize(outputs))

    def read(self, text: str) -> Reading:
        """Each label's score is its highest over the text's windows."""
        text = clean(text)
        scored = list(self._score_windows(text))
        if not scored:
            return Reading(dict.fromkeys(LABELS, 0.0))

        table = np.stack([window.scores for window in scored])
        subjects = {
            label: _subject(text, scored[table[:, LABELS.index(label)].argmax()], tag)
            for tag, label in enumerate(CATEGORIES)
        }
        referents = (
            words
            for window in scored
            for run in _runs(window.tags[:, -1] >= 0.5)
            if (words := _words(text, window.offsets, run))
        )
        return Reading(
            scores=dict(zip(LABELS, table.max(axis=0).tolist(), strict=True)),
            subjects=subjects,
            referents=tuple(dict.fromkeys(referents)),
            language=self._language(scored[-1].ids),
        )

    def _score_windows(self, text: str) -> Iterator[_Window]:
        encoding = self._encoder.tokenize(text)
        ids, offsets = encoding.ids, encoding.offsets
        ranges = list(windows(text, offsets))
        for first in range(0, len(ranges), _BATCH):
            batch = ranges[first : first + _BATCH]
            hidden, mask = self._encoder.encode([ids[start:end] for start, end in batch])
            votes, focus, tags = self._session(hidden=hidden, mask=mask)
            for row, (start, end) in enumerate(batch):
                length = end - start + 2
                # Each label weighs the tokens in its own way, so padding does not dilute it.
                logits = (softmax(focus[row, :length].T) * votes[row, :length].T).sum(axis=1)
                passage = text[offsets[start][0] : offsets[end - 1][1]].strip()
                logits = (logits + self._bias) * self._blend.scales + self._blend.offsets(passage)
                yield _Window(
                    passage,
                    ids[start:end],
                    offsets[start:end],
                    sigmoid(logits),
                    sigmoid(tags[row, 1 : length - 1]),
                )

    def _language(self, ids: Sequence[int]) -> str:
        features = language_features(self._encoder, ids)
        return self._languages[(self._language_weight @ features + self._language_bias).argmax()]


def language_features(encoder: SentenceEncoder, ids: Sequence[int]) -> Floats:
    """From the input table: the layers above it were trained to forget the language."""
    features: Floats = unit(encoder.embeddings(ids)).mean(axis=0)
    return features


def _subject(text: str, window: _Window, tag: int) -> Subject:
    strengths = window.tags[:, tag]
    runs = _runs(strengths >= strengths.max() / 2)
    run = max(runs, key=lambda span: strengths[span[0] : span[1]].max())
    return Subject(_words(text, window.offsets, run) or window.passage, window.passage)


def _runs(marked: Sequence[bool] | np.ndarray) -> Iterator[Span]:
    start = 0
    for is_marked, group in groupby(marked):
        end = start + len(list(group))
        if is_marked:
            yield start, end
        start = end


def _words(text: str, offsets: Sequence[Span], run: Span) -> str:
    """The text of a run of tokens, widened to whole words within the window."""

    def splits_word(position: int) -> bool:
        return all(map(_WORD_PART.match, text[position - 1 : position + 1]))

    start, end = offsets[run[0]][0], offsets[run[1] - 1][1]
    while start > offsets[0][0] and splits_word(start):
        start -= 1
    while end < offsets[-1][1] and splits_word(end):
        end += 1
    return text[start:end].strip(_PUNCTUATION)
