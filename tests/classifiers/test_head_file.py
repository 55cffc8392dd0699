from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import save_file

from gate.classifiers.encoders.minilm import MINILM
from gate.classifiers.encoders.siglip import SIGLIP
from gate.classifiers.errors import ModelFileError
from gate.classifiers.heads.file import Header, HeadFile
from gate.classifiers.heads.intent.head import IntentHead


def written(path, **header):
    fields = {"kind": "intent", "encoder": MINILM.digest, "seed": 0} | header
    HeadFile(path, Header(**fields), {"bias": np.ones(2, np.float16)}).write()
    return path


def test_the_fingerprint_follows_weights_and_preprocessing_and_not_the_path(tmp_path):
    first, second = (HeadFile.read(written(tmp_path / name), "intent") for name in "ab")
    changed = replace(first, tensors={"bias": np.zeros(2, np.float16)})
    assert first.fingerprint(1) == second.fingerprint(1)
    assert len({first.fingerprint(1), first.fingerprint(2), changed.fingerprint(1)}) == 3


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"version": 3}, "Upgrade the gate"),
        ({"kind": "null_logit"}, "not intent"),
        ({"encoder": SIGLIP.digest}, "another encoder"),
    ],
)
def test_the_wrong_head_is_explained(tmp_path, header, cause):
    with pytest.raises(ModelFileError, match=cause):
        IntentHead.open(written(tmp_path / "head", **header))


def test_other_files_are_not_taken_for_heads(tmp_path):
    save_file({"bias": np.ones(2)}, tmp_path / "foreign")
    with pytest.raises(ModelFileError, match="not a head"):
        HeadFile.read(tmp_path / "foreign", "intent")
    (tmp_path / "cut").write_bytes(written(tmp_path / "head").read_bytes()[:-1])
    with pytest.raises(ModelFileError, match="Cannot read"):
        HeadFile.read(tmp_path / "cut", "intent")
