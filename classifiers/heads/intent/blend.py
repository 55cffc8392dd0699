"""The intent head's linear model of n-grams, which has a say in the two categories."""

from gate.classifiers.arrays import Floats
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.text import ngrams


class NgramModel:
    def __init__(self, file: HeadFile) -> None:
        self._rarity = file.tensor("ngrams.rarity")
        self._weight, self._bias = file.tensor("ngrams.weight"), file.tensor("ngrams.bias")

    def logits(self, text: str) -> Floats:
        buckets, values = ngrams.features(text, self._rarity)
        logits: Floats = values @ self._weight[buckets] + self._bias
        return logits

    def blend(self, logits: Floats, text: str, shares: Floats) -> Floats:
        """`shares` are the weights of the layers' logits and of the n-grams'."""
        blended, own = logits.copy(), slice(len(CATEGORIES))
        blended[own] = shares[0] * logits[own] + shares[1] * self.logits(text)
        return blended
