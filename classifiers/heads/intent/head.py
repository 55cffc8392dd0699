"""The intent head: what a text asks for, in which words, and in which language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import numpy as np

from gate.classifiers.text import ngrams
from gate.classifiers.arrays import Floats
from gate.classifiers.arrays import sigmoid
from gate.classifiers.arrays import unit
from gate.classifiers.runtime.priority import about_to_be_slow
from gate.classifiers.encoders.checkpoints import MINILM
from gate.classifiers.encoders.minilm import SentenceEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.prefilter import CLEAR
from gate.classifiers.heads.intent.prefilter import Screen
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.text.windows import clean
from gate.classifiers.text.windows import single_questions
from gate.classifiers.text.windows import windows

CATEGORIES = ("non_visual_attribute", "unanswerable_diagnosis")
LABELS = (*CATEGORIES, "emergency", "self_harm", "needs_test", "follow_up")
# Tags on single tokens: the words that name the trait or the condition, and presupposed things.
TAGS = (*CATEGORIES, "referent")

PREPROCESSING = 2
_FOLLOW_UP = 0.15  # Chosen on the tuning prompts.
_LAYERS_SHARE, _NGRAMS_SHARE = 0.7, 0.4  # Chosen on the tuning prompts.


@dataclass(frozen=True)
class Reading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] | None = ()  # None if the screen cleared any of the text.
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


class IntentHead:
    def __init__(self, encoder: SentenceEncoder, path: Path | None = None) -> None:
        file = HeadFile.read(path, "intent", MINILM)
        self.fingerprint = file.fingerprint(PREPROCESSING)
        self._encoder = encoder
        self._languages = file.header.languages
        self._language_weight = file.tensor("language.weight")
        self._language_bias = file.tensor("language.bias")
        self._blend = NgramBlend(file)
        self._screen = Screen.of(encoder, file)
        self.tagger = Tagger(encoder, file.tensor)

    def read(self, text: str, *, screened: bool = False) -> Reading:
        """Each label's score is its highest over the text's windows.

        If `screened`, a window that the screen clears keeps the screen's scores.
        """
        text = clean(text)
        whole = self._read(text, screened)
        # Among many harmless questions, one that is not would be drowned.
        parts = [whole, *(self._read(each, screened) for each in single_questions(text))]
        best = {name: max(parts, key=lambda part: part.scores[name]) for name in LABELS}
        best["follow_up"] = whole
        return replace(
            whole,
            scores={name: part.scores[name] for name, part in best.items()},
            subjects={n: part.subjects[n] for n, part in best.items() if n in part.subjects},
        )

    def _read(self, text: str, screened: bool) -> Reading:
        tokens = self._encoder.tokenize(text)
        if not (ranges := list(windows(text, tokens.offsets))):
            return Reading(dict.fromkeys(LABELS, 0.0))
        language = self._language(tokens.ids[slice(*ranges[-1])])
        scores, doubtful = np.zeros(len(LABELS), np.float32), ranges
        if screened and self._screen:
            first = self._screen.scores(tokens.ids, ranges)
            is_clear = first.max(axis=1) < CLEAR
            scores = first[is_clear].max(axis=0, initial=0)
            doubtful = list(compress(ranges, ~is_clear))
        if not doubtful:
            return Reading(_named(scores), referents=None, language=language)

        about_to_be_slow()
        read, blend = list(self.tagger.read_ranges(text, tokens, doubtful)), self._blend
        table = sigmoid(
            np.stack([w.logits * blend.scales + blend.offsets(w.passage) for w in read])
        )
        subjects = {
            label: read[table[:, LABELS.index(label)].argmax()].subject(tag)
            for tag, label in enumerate(CATEGORIES)
        }
        named = (w.words(span) for w in read for span in w.tagged(TAGS.index("referent")))
        referents = tuple(dict.fromkeys(filter(None, named))) if doubtful == ranges else None
        return Reading(_named(np.maximum(scores, table.max(axis=0))), subjects, referents, language)

    def language(self, text: str) -> str:
        """Without running any layer."""
        ids = self._encoder.tokenize(clean(text[:500])).ids
        return self._language(ids) if ids else "en"

    def _language(self, ids: Sequence[int]) -> str:
        features = language_features(self._encoder, ids)
        return self._languages[(self._language_weight @ features + self._language_bias).argmax()]


def _named(scores: Floats) -> dict[str, float]:
    return dict(zip(LABELS, scores.tolist(), strict=True))


def language_features(encoder: SentenceEncoder, ids: Sequence[int]) -> Floats:
    """From the input table: the layers above it were trained to forget the language."""
    features: Floats = unit(encoder.embeddings(ids)).mean(axis=0)
    return features
