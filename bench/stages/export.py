"""Writes the skeletons again, after a graph has changed: `python -m bench.stages.export`."""

import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import onnx

from bench.stages import skeletons
from gate.classifiers.encoders.siglip import SigLIP
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime

# In the order in which `graphs` loads them.
_NAMES = ("trunk", "upper", "image_tower", "text_tower", "features", "phrase")


@dataclass(frozen=True)
class _Recording(Runtime):
    loaded: list[bytes] = field(default_factory=list)

    def load(self, model: Path | bytes, *, is_heavy: bool = False) -> Any:
        graph = onnx.load(model) if isinstance(model, Path) else onnx.load_from_string(model)
        self.loaded.append(skeletons.stripped(graph))
        return self


def graphs(*, int8: bool) -> dict[str, bytes]:
    runtime = _Recording("cpu", "onnx-int8" if int8 else "onnx")
    models = Models(Store(runtime=runtime), {})
    encoder, pointer = models.encoder(SigLIP), models.head(NullLogitHead).pointer
    for lazy in (
        models.head(IntentHead).tagger.session,
        encoder.image_tower,
        encoder.text_tower,
        pointer,
    ):
        lazy.get()
    return dict(zip(_NAMES, runtime.loaded, strict=True))


if __name__ == "__main__":
    skeletons.FOLDER.mkdir(exist_ok=True)
    for is_int8 in (False, True):
        for name, graph in graphs(int8=is_int8).items():
            skeletons.path_of(name, int8=is_int8).write_bytes(lzma.compress(graph))
