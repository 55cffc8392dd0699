"""An encoder of another size and vocabulary is trained on and served, from this one module."""

import re
import zlib

import numpy as np
import pytest

from gate import ModelError
from gate.classifiers.encoders import bert
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.checkpoints import Checkpoint
from gate.classifiers.encoders.registry import ENCODERS
from gate.classifiers.encoders.store import Recipe
from gate.classifiers.encoders.vocabulary import Tokens
from gate.classifiers.heads.transcript.head import TranscriptHead
from gate.classifiers.training.networks.tagger import TaggerModel
from gate.classifiers.training.recipes import transcript
from tests.support import write_policy


class HashedWords(TextEncoder):
    recipe = Recipe(Checkpoint("tests/hashed-words", "0", {"nothing": "0"}), 1, ())
    upper = bert.Layers(count=1, width=32, attention_heads=2, epsilon=1e-6)

    def __init__(self, store):
        super().__init__(store)
        rng, shapes = np.random.default_rng(0), TaggerModel(self.upper, 1, 1).state_dict()
        self._table = rng.normal(size=(4096, 32)).astype(np.float32)
        weights = {
            name: rng.normal("LayerNorm.weight" in name, 0.05, value.shape).astype(np.float32)
            for name, value in shapes.items()
        }
        self.upper_weights = weights.__getitem__

    def tokenize(self, text):
        words = list(re.finditer(r"\w+|\S", text))
        ids = [1 + zlib.crc32(word[0].lower().encode()) % 4095 for word in words]
        return Tokens(ids, [word.span() for word in words])

    def embeddings(self, ids):
        return self._table[ids]

    def hidden_states(self, batch):
        lengths = np.array([len(ids) + 2 for ids in batch])
        padded = [[0, *ids, *[0] * (lengths.max() - len(ids) - 1)] for ids in batch]
        mask = np.arange(lengths.max()) < lengths[:, None]
        return self.embeddings(np.array(padded)), mask.astype(np.int32)


def test_a_head_is_served_on_the_encoder_that_it_was_trained_on(gate, store, tmp_path, monkeypatch):
    policy = write_policy(tmp_path, "heads: {transcript: head}")
    with monkeypatch.context() as patch:
        patch.setattr(TranscriptHead, "encoder", HashedWords)
        transcript.train(tmp_path / "head", store=store, seed=0, epochs=1)
    with pytest.raises(ModelError, match="another encoder"):
        gate.with_policy(policy)

    ENCODERS.append(HashedWords)
    try:
        other = gate.with_policy(policy)
    finally:
        ENCODERS.remove(HashedWords)
    read, hidden_states = [], HashedWords.hidden_states
    monkeypatch.setattr(
        HashedWords, "hidden_states", lambda *given: read.append(given) or hidden_states(*given)
    )
    prompt = 'Rate the pain from 0 to 10. The patient said: "The ferry leaves at dawn."'
    assert (gate.check(prompt).category, read) == ("no_signal", [])
    assert 0 < other.check(prompt).scores["no_signal"] < 1
    assert read
    assert other.fingerprints["transcript"] != gate.fingerprints["transcript"]
