"""Tokens and their embeddings.

Both encoders' vocabularies are SentencePiece's. Its own library holds them in a fifth of the
memory that `tokenizers` takes, and loads them several times as fast, so they are converted back.
"""

import base64
import os
import re
import threading
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import numpy as np
import orjson
from numpy.typing import ArrayLike
from sentencepiece import SentencePieceProcessor, sentencepiece_model_pb2

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.checkpoints import TOKENIZER
from gate.classifiers.text.windows import Span

_PIECES = "pieces.model"
_TABLE = "embeddings.npy"
_BYTE = re.compile("<0x[0-9A-F]{2}>")


@dataclass(frozen=True)
class Tokens:
    ids: Sequence[int]
    offsets: Sequence[Span]


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        self._pieces = SentencePieceProcessor(model_proto=(folder / _PIECES).read_bytes())
        table = np.load(folder / _TABLE, mmap_mode="r")
        self._start, self._width = table.offset, table.shape[1]
        # Read and not mapped: each page that a map touches would stay in this process's memory.
        self._file = (folder / _TABLE).open("rb", buffering=0)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def ids(self, text: str) -> list[int]:
        """A control token's name, such as </s>, is only text."""
        ids: list[int] = self._pieces.encode(text)
        return ids

    def tokens(self, text: str) -> Tokens:
        found = self._pieces.encode_as_offset_mapping(text)
        # A piece's span takes in the spaces before it.
        spans = ((end - len(text[start:end].lstrip()), end) for start, end in found["offsets"])
        return Tokens(found["ids"], [(a, b if a < b else min(b + 1, len(text))) for a, b in spans])

    def embeddings(self, ids: ArrayLike) -> Floats:
        size = self._width * np.dtype(np.float16).itemsize
        rows = b"".join(self._read(self._start + i * size, size) for i in np.ravel(ids).tolist())
        return (
            np.frombuffer(rows, np.float16).astype(np.float32).reshape(*np.shape(ids), self._width)
        )

    def _read(self, start: int, size: int) -> bytes:
        if hasattr(os, "pread"):  # Forked processes share the file's position.
            return os.pread(self._file.fileno(), size, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


def write_vocabulary(table: Floats, folder: Path) -> None:
    """Takes the place of the tokenizer's file in `folder`."""
    np.save(folder / _TABLE, table.astype(np.float16))
    described = orjson.loads((folder / TOKENIZER).read_bytes())
    model, is_bpe = (
        cast(Any, sentencepiece_model_pb2).ModelProto(),
        described["model"]["type"] == "BPE",
    )
    for piece, score, kind in _pieces(described):
        model.pieces.add(piece=piece, score=score, type=kind)
    model.trainer_spec.model_type = "BPE" if is_bpe else "UNIGRAM"
    model.trainer_spec.byte_fallback = is_bpe
    normalizer = model.normalizer_spec
    normalizer.add_dummy_prefix = normalizer.remove_extra_whitespaces = not is_bpe
    if characters := described["normalizer"].get("precompiled_charsmap"):
        normalizer.precompiled_charsmap = base64.b64decode(characters)
    (folder / _PIECES).write_bytes(model.SerializeToString())
    (folder / TOKENIZER).unlink()


def _pieces(described: dict[str, Any]) -> Iterator[tuple[str, float, str]]:
    added = {each["content"]: each["special"] for each in described["added_tokens"]}
    scored = described["model"]["vocab"]
    if isinstance(scored, dict):  # Merges are made in the order of their results' ids.
        scored = [(piece, -index) for piece, index in sorted(scored.items(), key=lambda p: p[1])]
        # SigLIP's file spells this one byte out, and SentencePiece wants all 256 alike.
        scored = [("<0x09>" if piece == "\t" else piece, score) for piece, score in scored]
    for piece, score in scored:
        if piece in added:
            kind = "UNKNOWN" if piece == "<unk>" else "CONTROL" if added[piece] else "USER_DEFINED"
        else:
            kind = "BYTE" if _BYTE.fullmatch(piece) else "NORMAL"
        yield piece, score, kind
