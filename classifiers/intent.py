"""The intent head: what a text asks for, in which words, and in which language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from classifiers import ngrams
from classifiers.arrays import Floats, sigmoid, unit
from classifiers.encoders.checkpoints import MINILM
from classifiers.encoders.sentence import SentenceEncoder
from classifiers.head_file import HeadFile
from classifiers.tagger import Subject, Tagger
from classifiers.windows import clean

CATEGORIES = ("non_visual_attribute", "unanswerable_diagnosis")
LABELS = (*CATEGORIES, "emergency", "self_harm", "needs_test", "follow_up")
# Tags on single tokens: the words that name the trait or the condition, and presupposed things.
TAGS = (*CATEGORIES, "referent")

PREPROCESSING = 1
_FOLLOW_UP = 0.15  # Chosen on the tuning prompts.
_LAYERS_SHARE, _NGRAMS_SHARE = 0.7, 0.4  # Chosen on the tuning prompts.


@dataclass(frozen=True)
class Reading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] = ()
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
        self.tagger = Tagger(encoder, file.tensor)

    def read(self, text: str) -> Reading:
        """Each label's score is its highest over the text's windows."""
        read = list(self.tagger.read(clean(text)))
        if not read:
            return Reading(dict.fromkeys(LABELS, 0.0))

        blend = self._blend
        table = sigmoid(
            np.stack([w.logits * blend.scales + blend.offsets(w.passage) for w in read])
        )
        subjects = {
            label: read[table[:, LABELS.index(label)].argmax()].subject(tag)
            for tag, label in enumerate(CATEGORIES)
        }
        referents = (w.words(span) for w in read for span in w.tagged(TAGS.index("referent")))
        return Reading(
            scores=dict(zip(LABELS, table.max(axis=0).tolist(), strict=True)),
            subjects=subjects,
            referents=tuple(dict.fromkeys(filter(None, referents))),
            language=self._language(read[-1].ids),
        )

    def language(self, text: str) -> str:
        """Without running any layer."""
        ids = self._encoder.tokenize(clean(text[:500])).ids
        return self._language(ids) if ids else "en"

    def _language(self, ids: Sequence[int]) -> str:
        features = language_features(self._encoder, ids)
        return self._languages[(self._language_weight @ features + self._language_bias).argmax()]


def language_features(encoder: SentenceEncoder, ids: Sequence[int]) -> Floats:
    """From the input table: the layers above it were trained to forget the language."""
    features: Floats = unit(encoder.embeddings(ids)).mean(axis=0)
    return features
