import numpy as np
import pytest
from safetensors.numpy import save_file
from sklearn.metrics import roc_auc_score

from gate import Gate, LocalizerOutput, Request, RequestError
from gate.classifiers.errors import DataError
from gate.classifiers.training.recipes.localizer import train
from tests.support import GATE, run, serving_gate, write_policy


def outputs(count, seed):
    """A localizer that is more sure of itself in busy scenes, which its first feature reveals."""
    rng = np.random.default_rng(seed)
    refuse = np.arange(count) % 2
    features = rng.normal(size=(count, 32)).astype(np.float32)
    logits = rng.normal(size=(count, 7, 7)).astype(np.float32) + 6 * features[:, :1, None]
    logits[:, 3, 3] += 8 * (1 - refuse)
    return {"patch_logits": logits, "global_features": features, "refuse": refuse}


def request(saved, row):
    output = LocalizerOutput(
        patch_logits=saved["patch_logits"][row], global_features=saved["global_features"][row]
    )
    return Request(prompt="the cup", task="locate", localizer=output)


@pytest.fixture(scope="module")
def policy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("localizer")
    np.savez(folder / "saved.npz", **outputs(400, seed=0))
    result = run(*GATE, "train", "localizer", "saved.npz", cwd=folder)
    assert "80 held-out rows of 400" in result.stdout, result.stderr
    return write_policy(folder, result.stdout.rpartition("\n\n")[2])


def test_the_fitted_null_logit_beats_the_largest_patch_logit_on_new_rows(policy):
    fresh = outputs(200, seed=1)
    with Gate.load(policy) as gate:
        decisions = [gate.decide(request(fresh, row)) for row in range(200)]
    assert np.mean([each.refused for each in decisions] == fresh["refuse"]) > 0.9
    assert roc_auc_score(fresh["refuse"], [d.scores["absent_referent"] for d in decisions]) > 0.98
    assert roc_auc_score(fresh["refuse"], -fresh["patch_logits"].max(axis=(1, 2))) < 0.85


def test_the_check_api_takes_a_localizers_output(policy, tmp_path):
    flat = {"patch_logits": [0.0] * 49, "global_features": [0.0] * 32}
    body = {"task": "locate", "prompt": "the cup", "localizer": flat}
    with serving_gate(tmp_path, "--policy", policy) as server:
        assert server.call("/gate/v1/check", body).json()["category"] == "absent_referent"
        flat["patch_logits"].pop()
        assert b"fitted on 49" in server.call("/gate/v1/check", body).body


def test_an_output_needs_a_head(gate):
    with pytest.raises(RequestError, match=r"heads\.localizer"):
        gate.decide(request(outputs(2, seed=0), 0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"refuse": None}, "lacks refuse"),
        ({"refuse": np.zeros(100)}, "At least 20 of each"),
        ({"refuse": np.arange(100)}, "one 0 or 1"),
        ({"refuse": np.zeros(99)}, "refuse has 99"),
        ({"global_features": np.full((100, 2), np.nan)}, "not a finite number"),
    ],
)
def test_unusable_outputs_are_explained(tmp_path, change, cause):
    saved = {k: v for k, v in (outputs(100, seed=0) | change).items() if v is not None}
    save_file(saved, tmp_path / "saved.safetensors")
    with pytest.raises(DataError, match=cause):
        train(tmp_path / "saved.safetensors", tmp_path / "head.safetensors", seed=0)
