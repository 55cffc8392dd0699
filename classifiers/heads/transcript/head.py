"""The transcript head: is a speaker's state to be scored, from which words, and do they tell?"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import fmean

import numpy as np

from gate.classifiers.arrays import Floats
from gate.classifiers.arrays import sigmoid
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.text.windows import Span
from gate.classifiers.text.windows import clean
from gate.classifiers.text.windows import sentences

LABELS = ("rates", "evidence", "urgent")
TAGS = ("quantity", "transcript")

PREPROCESSING = 1
_SUREST = 0.02
_AT_BREAK, _IN_CLAUSE = 1.5, 7.0  # The costs of a change between speech and instruction.
_BREAK = re.compile(r"[^\w\s,'\u2019/-]|\n|\s'|'\s")
_NOTHING = -20.0  # The log odds of evidence in an empty text.
_EDGES = ' \t\n"\u201c\u201d\u00ab\u00bb`<>{}'
_PENALTY = 0.02
_NEWTON_STEPS = 12


@dataclass(frozen=True)
class Rating:
    """One window's request to score something, with the words that name what."""

    score: float
    quantities: tuple[str, ...]


@dataclass(frozen=True)
class Separated:
    speech: str  # Without the instruction around it.
    evidence: float  # The log odds that the speech tells of pain.
    urgency: float  # How likely it is that the text tells of an emergency, and not only of haste.


class TranscriptHead:
    def __init__(self, encoder: SentenceEncoder, path: Path | None = None) -> None:
        file = HeadFile.read(path, "transcript", MINILM)
        self.fingerprint = file.fingerprint(PREPROCESSING)
        self._encoder = encoder
        self._tagger = Tagger.adapted(encoder, file)
        self._neutral = file.tensor("neutral")

    def ratings(self, text: str, is_wanted: Callable[[str], bool]) -> list[Rating]:
        """Reads only the windows that `is_wanted`, so a long document costs little."""
        tag = TAGS.index("quantity")
        return [
            Rating(
                float(sigmoid(window.logits)[LABELS.index("rates")]),
                tuple(_with_modifier(window.text, span) for span in window.tagged(tag))
                or (window.subject(tag).words,),
            )
            for window in self._tagger.read(clean(text), is_wanted)
        ]

    def separate(self, text: str) -> Separated:
        read = list(self._tagger.read(text := clean(text)))
        odds: dict[Span, list[float]] = defaultdict(list)  # Windows overlap.
        for window in read:
            shares = window.tags[:, TAGS.index("transcript")].clip(_SUREST, 1 - _SUREST)
            for span, share in zip(window.offsets, shares.tolist(), strict=True):
                odds[span].append(math.log(share / (1 - share)))
        tokens = [(span, fmean(each)) for span, each in sorted(odds.items())]
        runs = (text[start:end].strip(_EDGES) for start, end in _speech(text, tokens))
        logits = np.max([np.full(len(LABELS), _NOTHING), *(each.logits for each in read)], axis=0)
        return Separated(
            "\n".join(filter(None, runs)),
            float(logits[LABELS.index("evidence")]),
            float(sigmoid(logits)[LABELS.index("urgent")]),
        )

    def probe(self, evidence: Sequence[str], no_evidence: Sequence[str]) -> Callable[[str], float]:
        """A judge of evidence on another quantity, fitted to examples and to neutral speech."""
        meaning = self._encoder.meaning
        groups = [np.stack([meaning(clean(t)) for t in ts]) for ts in (evidence, no_evidence) if ts]
        weights = _fit_logistic(groups[0], [*groups[1:], self._neutral])

        def judge(transcript: str) -> float:
            rows = [np.append(meaning(each), 1) for each in sentences(clean(transcript))]
            return float(sigmoid(np.stack(rows) @ weights).max()) if rows else 0.0

        return judge


def pain_evidence(readings: Sequence[Separated]) -> float:
    """From the speech in its message and, if any was found, by itself. Either reading can slip."""
    return float(sigmoid(np.array([fmean(each.evidence for each in readings)], np.float32))[0])


def _with_modifier(text: str, span: Span) -> str:
    """Of "pain score", the tag may have caught only "score"."""
    before = re.search(r"\w+ $", text[max(span[0] - 30, 0) : span[0]].rstrip() + " ")
    return (before[0] if before else "") + text[span[0] : span[1]].strip()


def _speech(text: str, tokens: Sequence[tuple[Span, float]]) -> Iterator[Span]:
    """The likeliest runs of speech, given each token's log odds and a cost for each change.

    Speech and instruction change places at punctuation, and seldom inside a clause.
    """
    totals, came_from = [0.0, 0.0], []
    for (start, _), odds in tokens:
        near = text[max(start - 2, 0) : start + 2]
        cost = 0 if not start else _AT_BREAK if _BREAK.search(near) else _IN_CLAUSE
        previous = [
            state if totals[state] >= totals[1 - state] - cost else 1 - state for state in (0, 1)
        ]
        totals = [
            totals[was] - cost * (was != state) + odds * state for state, was in enumerate(previous)
        ]
        came_from.append(previous)
    states, state = [], int(totals[1] > totals[0])
    for previous in reversed(came_from):
        states.append(state)
        state = previous[state]
    for is_speech, group in groupby(
        zip(reversed(states), tokens, strict=True), lambda pair: pair[0]
    ):
        if is_speech:
            spans = [span for _, (span, _) in group]
            yield spans[0][0], spans[-1][1]


def _fit_logistic(positives: Floats, negatives: Sequence[Floats]) -> Floats:
    """Each side has equal weight. By Newton's method, since serving does not load scikit-learn."""
    groups = [positives, *negatives]
    x = np.pad(np.concatenate(groups), ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
    y = np.arange(len(x)) < len(positives)
    shares = [1.0, *[1 / len(negatives)] * len(negatives)]
    counts = np.concatenate(
        [np.full(len(g), 10 * s / len(g)) for g, s in zip(groups, shares, strict=True)]
    )
    weights = np.zeros(x.shape[1])
    for _ in range(_NEWTON_STEPS):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (counts * p * (1 - p))) @ x + _PENALTY * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (counts * (p - y)) + _PENALTY * weights)
    return weights.astype(np.float32)
