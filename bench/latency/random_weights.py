"""The same architectures with random weights, for a machine that cannot download the real ones."""

import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
from safetensors.torch import save_file
from transformers import AutoModel, BertConfig, SiglipConfig

from gate.classifiers.encoders.checkpoints import WEIGHTS, Checkpoint
from gate.classifiers.encoders.minilm import LOWER, MINILM, UPPER
from gate.classifiers.encoders.store import Store

_PIECES = ["<s>", "<pad>", "</s>", "<unk>", "\u2581", *string.ascii_letters]


def random_model(checkpoint: Checkpoint) -> Any:
    """Only the vocabulary is smaller, and looking a token up costs the same in any."""
    make: Any = AutoModel.from_config
    if checkpoint is not MINILM:
        return make(SiglipConfig(text_config={"vocab_size": 50_000})).eval()
    config = BertConfig(
        vocab_size=len(_PIECES),
        hidden_size=LOWER.width,
        num_attention_heads=LOWER.attention_heads,
        num_hidden_layers=LOWER.count + UPPER.count,
        intermediate_size=4 * LOWER.width,
    )
    return make(config).eval()


@dataclass(frozen=True)
class RandomStore(Store):
    """Give it a cache of its own, or it would fill the real one with noise."""

    def fetch(self, checkpoint: Checkpoint, filename: str) -> Path:
        path = self.cache_dir / f"{checkpoint.name}-{filename}"
        if filename == WEIGHTS:
            save_file(random_model(checkpoint).state_dict(), path)
        else:
            model = {"type": "Unigram", "vocab": [(piece, -1) for piece in _PIECES]}
            added = [{"content": piece, "special": True} for piece in _PIECES[:4]]
            path.write_bytes(
                orjson.dumps({"model": model, "added_tokens": added, "normalizer": {}})
            )
        return path
