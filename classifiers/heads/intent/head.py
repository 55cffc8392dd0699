"""The intent head: what a text asks for, in which words, and in which language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import ClassVar

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid, unit
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.encoders.vocabulary import Tokens
from gate.classifiers.heads.base import Head, Loaded
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.prefilter import CLEAR, Prefilter
from gate.classifiers.heads.tagger import Subject, Tagger
from gate.classifiers.text import ngrams
from gate.classifiers.text.windows import Span, clean, single_questions, windows

CATEGORIES = ("non_visual_attribute", "unanswerable_diagnosis")
SIGNALS = ("emergency", "self_harm", "needs_test")
LABELS = (*CATEGORIES, *SIGNALS, "follow_up")
# Tags on single tokens: the words that name the trait or the condition, and presupposed things.
TAGS = (*CATEGORIES, "referent")

_FOLLOW_UP = 0.15  # Chosen on the tuning prompts.
_LAYERS_SHARE, _NGRAMS_SHARE = 0.7, 0.4  # Chosen on the tuning prompts.


@dataclass(frozen=True)
class Reading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] | None = ()  # None if the prefilter cleared any of the text.
    language: str = "en"

    @property
    def presses_on(self) -> bool:
        """Whether the turn has no subject of its own, as "just guess" has none."""
        return self.scores["follow_up"] >= _FOLLOW_UP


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


@dataclass(frozen=True)
class _Passage:
    """A text, as far as it can be read without the layers."""

    text: str
    tokens: Tokens
    language: str
    cleared: Floats | None  # The highest scores among the windows that the prefilter cleared.
    doubtful: Sequence[Span]  # The other windows.


class IntentHead(Head):
    name = "intent"
    encoder: ClassVar[type[TextEncoder]] = MiniLM
    preprocessing = 2
    train_command = "gate.classifiers.training.commands:intent"

    def __init__(self, file: HeadFile, loaded: Loaded) -> None:
        super().__init__(file, loaded)
        self._encoder: TextEncoder = loaded.encoder(self.encoder_of(file))
        self._languages = file.header.languages
        self._language_weight = file.tensor("language.weight")
        self._language_bias = file.tensor("language.bias")
        self._blend = NgramBlend(file)
        self._prefilter = Prefilter.of(self._encoder, file)
        self._readings: Cache[Reading] = Cache(8192)
        self.tagger = Tagger(self._encoder, file.tensor)

    def read(self, text: str, *, prefiltered: bool = False) -> Reading:
        """Each label's score is its highest over the text's windows.

        If `prefiltered`, a window that the prefilter clears keeps the prefilter's scores.
        """
        key = digest(text), prefiltered
        return self._readings.get(key, lambda: self._combine(self._passages(text, prefiltered)))

    def is_quick(self, text: str, *, prefiltered: bool) -> bool:
        """Whether `read` would run no layer: the text is cached, or is cleared and cached now."""
        if self._readings.peek(key := (digest(text), prefiltered)):
            return True
        if not (prefiltered and self._prefilter):
            return False
        passages = self._passages(text, prefiltered)
        if any(passage.doubtful for passage in passages):
            return False
        self._readings.get(key, lambda: self._combine(passages))
        return True

    def _passages(self, text: str, prefiltered: bool) -> list[_Passage]:
        """The whole, and each question alone: among many, one would be drowned."""
        text = clean(text)
        return [self._passage(each, prefiltered) for each in (text, *single_questions(text))]

    def _passage(self, text: str, prefiltered: bool) -> _Passage:
        tokens, cleared = self._encoder.tokenize(text), None
        ranges = list(windows(text, tokens.offsets))
        language = self._language(tokens.ids[slice(*ranges[-1])]) if ranges else "en"
        if ranges and prefiltered and self._prefilter:
            scores = self._prefilter.scores(tokens.ids, ranges)
            if (is_clear := scores.max(axis=1) < CLEAR).any():
                cleared, ranges = scores[is_clear].max(axis=0), list(compress(ranges, ~is_clear))
        return _Passage(text, tokens, language, cleared, ranges)

    def _combine(self, passages: Sequence[_Passage]) -> Reading:
        whole, *_ = parts = [self._finish(passage) for passage in passages]
        best = {name: max(parts, key=lambda part: part.scores[name]) for name in LABELS}
        best["follow_up"] = whole
        return replace(
            whole,
            scores={name: part.scores[name] for name, part in best.items()},
            subjects={n: part.subjects[n] for n, part in best.items() if n in part.subjects},
        )

    def _finish(self, passage: _Passage) -> Reading:
        read = list(self.tagger.read_ranges(passage.text, passage.tokens, passage.doubtful))
        scores = np.zeros(len(LABELS), np.float32) if passage.cleared is None else passage.cleared
        subjects, blend = {}, self._blend
        if read:
            logits = [w.logits * blend.scales + blend.offsets(w.passage) for w in read]
            table = sigmoid(np.stack(logits))
            scores = np.maximum(scores, table.max(axis=0))
            for tag, label in enumerate(CATEGORIES):
                subjects[label] = read[table[:, LABELS.index(label)].argmax()].subject(tag)
        named = (w.words(span) for w in read for span in w.tagged(TAGS.index("referent")))
        referents = tuple(dict.fromkeys(filter(None, named))) if passage.cleared is None else None
        return Reading(_named(scores), subjects, referents, passage.language)

    def language(self, text: str) -> str:
        """Without running any layer."""
        ids = self._encoder.tokenize(clean(text[:500])).ids
        return self._language(ids) if ids else "en"

    def _language(self, ids: Sequence[int]) -> str:
        features = language_features(self._encoder, ids)
        return self._languages[(self._language_weight @ features + self._language_bias).argmax()]


def _named(scores: Floats) -> dict[str, float]:
    return dict(zip(LABELS, scores.tolist(), strict=True))


def language_features(encoder: TextEncoder, ids: Sequence[int]) -> Floats:
    """From the input table: the layers above it were trained to forget the language."""
    features: Floats = unit(encoder.embeddings(ids)).mean(axis=0)
    return features
