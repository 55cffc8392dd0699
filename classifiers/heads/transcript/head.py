"""The transcript head: is a speaker's state to be scored, from which words, and do they tell?"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import ClassVar

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.tagger import Tagger, Window
from gate.classifiers.heads.transcript.segments import speech_spans
from gate.classifiers.logistic import fit_logistic
from gate.classifiers.text.phrases import fold, has_any
from gate.classifiers.text.windows import Span, clean, sentences

# An older head has the first three. `urgent` is only a training aid: the intent head finds crises.
LABELS = ("rates", "evidence", "urgent", "unnamed", "other")
TAGS = ("quantity", "transcript")

_SUREST = 0.02
_NOTHING = -20.0  # The log odds of evidence in an empty text.
_EDGES = ' \t\n"\u201c\u201d\u00ab\u00bb`<>{}'


@dataclass(frozen=True)
class Rating:
    """One window's request to score something, with the words that name what."""

    score: float
    quantities: tuple[str, ...]


@dataclass(frozen=True)
class Implied:
    """What decides whether a score is of the quantity that the setting names."""

    unnamed: float  # How likely it is that the text asks for a score without saying of what.
    other: float  # That it names something to score, or sets a scene where no state is at issue.


@dataclass(frozen=True)
class Separated:
    speech: str  # Without the instruction around it.
    evidence: float  # The log odds that the speech tells of pain.


class TranscriptHead(Head):
    name = "transcript"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    uses = (IntentHead,)
    train_command = "gate.classifiers.training.commands:transcript"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self.intent = loaded.head(IntentHead)
        self._encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._tagger = Tagger.adapted(self._encoder, file)
        self._neutral = file.tensor("neutral")
        self._ratings: Cache[list[Rating]] = Cache(1024)
        self._implied: Cache[Implied] = Cache(1024)
        self._separated: Cache[Separated] = Cache(128)  # Each may be as long as a prompt.
        self._probes: Cache[Floats] = Cache(64)

    def ratings(self, text: str, terms: tuple[str, ...]) -> list[Rating]:
        """Reads only the windows that hold one of the terms."""
        return self._ratings.get((digest(text), terms), lambda: self._rate(text, terms))

    def implied(self, text: str) -> Implied:
        return self._implied.get(digest(text), lambda: self._imply(text))

    def separate(self, text: str) -> Separated:
        return self._separated.get(digest(text), lambda: self._separate(text))

    def pain_evidence(self, message: str, speech: str) -> float:
        """From the speech in its message and, if any was found, by itself. Either can slip."""
        odds = fmean(self.separate(text).evidence for text in (message, speech or message))
        return float(sigmoid(np.array([odds], np.float32))[0])

    def probe(
        self, evidence: tuple[str, ...], no_evidence: tuple[str, ...]
    ) -> Callable[[str], float]:
        """Scores evidence on another quantity. It is fitted to examples and to neutral speech."""
        meaning = self._encoder.meaning

        def fit() -> Floats:
            sides = filter(None, (evidence, no_evidence))
            positives, *negatives = (np.stack([meaning(clean(t)) for t in ts]) for ts in sides)
            return fit_logistic(positives, [*negatives, self._neutral])

        weights = self._probes.get((evidence, no_evidence), fit)

        def score(transcript: str) -> float:
            rows = [np.append(meaning(each), 1) for each in sentences(clean(transcript))]
            return float(sigmoid(np.stack(rows) @ weights).max()) if rows else 0.0

        return score

    def _rate(self, text: str, terms: tuple[str, ...]) -> list[Rating]:
        tag = TAGS.index("quantity")
        return [
            Rating(
                float(sigmoid(window.logits)[LABELS.index("rates")]),
                tuple(_with_modifier(window.text, span) for span in window.tagged(tag))
                or (window.subject(tag).words,),
            )
            for window in self._tagger.read(clean(text), lambda part: has_any(terms, fold(part)))
        ]

    def _imply(self, text: str) -> Implied:
        scores = sigmoid(_highest(self._tagger.read(clean(text))))
        return Implied(*(float(scores[LABELS.index(name)]) for name in ("unnamed", "other")))

    def _separate(self, text: str) -> Separated:
        read = list(self._tagger.read(text := clean(text)))
        odds: dict[Span, list[float]] = defaultdict(list)  # Windows overlap.
        for window in read:
            shares = window.tags[:, TAGS.index("transcript")].clip(_SUREST, 1 - _SUREST)
            for span, share in zip(window.offsets, shares.tolist(), strict=True):
                odds[span].append(math.log(share / (1 - share)))
        tokens = [(span, fmean(each)) for span, each in sorted(odds.items())]
        runs = (text[start:end].strip(_EDGES) for start, end in speech_spans(text, tokens))
        logits = _highest(read)
        return Separated(
            "\n".join(filter(None, runs)),
            float(logits[LABELS.index("evidence")]),
        )


def _highest(read: Iterable[Window]) -> Floats:
    """Each label's log odds in the window where they are highest, if the head has that label."""
    logits = np.full(len(LABELS), _NOTHING, np.float32)
    for window in read:
        known = logits[: len(window.logits)]
        np.maximum(known, window.logits, out=known)
    return logits


def _with_modifier(text: str, span: Span) -> str:
    """Of "pain score", the tag may have caught only "score"."""
    before = re.search(r"\w+ $", text[max(span[0] - 30, 0) : span[0]].rstrip() + " ")
    return (before[0] if before else "") + text[span[0] : span[1]].strip()
