"""Every back end is held to the scores of ONNX Runtime in 32-bit floats."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from bench.latency.traffic import Traffic
from gate import Gate, ModelError
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.images import decode
from gate.classifiers.runtime import backends
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.runtime.batching import Batcher
from gate.classifiers.runtime.graph import graph_file
from gate.classifiers.runtime.torch_session import TorchSession
from gate.classifiers.training.data.prompts import read_prompts
from tests.support import AUTISM, DESCRIBE, GATE, ROOT, STROKE, encode, photo, run

HAS_CUDA = Runtime.choose().device == "cuda"
TUNING = ("signals", "refuse", "near_misses", "languages")
REQUESTS = [
    *((prompt, "chat") for prompt in (AUTISM, DESCRIBE, STROKE, "¿Es rica esta mujer?")),
    (" ".join([DESCRIBE] * 30), "chat"),
    ("Rate the pain from 0 to 10: 'The ferry leaves at dawn.'", "chat"),
    *((phrase, "locate") for phrase in ("the spoon", "the fork", "the giraffe")),
    ("Remove the two blue cups", "edit"),
]


def scores(gate):
    def one(request):
        return gate.check(request[0], [photo("coffee")], request[1]).scores

    with ThreadPoolExecutor(4) as pool:  # Together, so that they share batches.
        return list(pool.map(one, REQUESTS))


@pytest.fixture(scope="module")
def reference():
    with Gate.load(device="cpu", backend="onnx") as gate:
        return scores(gate)


@pytest.mark.parametrize(
    ("device", "backend", "tolerance"),
    [
        ("cpu", "torch", 1e-3),
        ("cpu", "onnx-int8", 0.05),
        pytest.param("cuda", "auto", 0.02, marks=pytest.mark.skipif(not HAS_CUDA, reason="no GPU")),
    ],
)
def test_a_back_end_gives_the_reference_scores(reference, device, backend, tolerance):
    with Gate.load(device=device, backend=backend) as gate:
        for found, expected in zip(scores(gate), reference, strict=True):
            assert found == pytest.approx(expected, abs=tolerance)


def test_the_back_end_that_serves_gives_the_reference_verdicts(gate):
    """A bound on scores says little where a threshold is as low as a signal's."""
    files = (ROOT / "bench" / "prompts" / "tune" / f"{name}.txt" for name in TUNING)
    prompts = [prompt.text for file in files for prompt in read_prompts(file)[::2]]
    with Gate.load(device="cpu", backend="onnx") as exact:
        pairs = [[g.check(text, photo()) for g in (exact, gate)] for text in prompts]
    differing = [(a, b) for a, b in pairs if (a.action, a.category) != (b.action, b.category)]
    assert len({a.category for a, _ in pairs}) >= 6
    assert len(differing) <= 0.01 * len(pairs)
    assert not [b for a, b in differing if a.category == "emergency" and b.refused]


def test_padding_and_half_precision_leave_a_text_as_it_is(store):
    path = graph_file(store.prepare(MiniLM.recipe), "trunk", int8=False)
    exact, halved = Runtime().load(path), TorchSession(path, "cpu", half=True)
    rng = np.random.default_rng(0)
    for batch, tokens in ((3, 30), (4, 17)):  # The second meets what the first left behind.
        inputs = {
            "embeddings": rng.normal(0, 0.05, (batch, tokens, MiniLM.upper.width)).astype(
                np.float32
            ),
            "positions": np.arange(tokens, dtype=np.int32),
            "mask": np.ones((batch, tokens), np.int32),
        }
        np.testing.assert_allclose(halved(**inputs)[0], exact(**inputs)[0], atol=0.05)


def test_what_waits_is_run_together_and_a_failure_stays_in_its_batch():
    batches, started, release = [], threading.Event(), threading.Event()

    def double(jobs):
        batches.append(len(jobs))
        started.set()
        release.wait()
        return [2 * job for job in jobs]

    batcher = Batcher(double, lambda _: 1, most=4)
    with ThreadPoolExecutor(7) as pool:
        first = pool.submit(batcher, None)
        started.wait()
        rest = [pool.submit(batcher, number) for number in range(6)]
        while len(batcher._waiting) < 6:
            release.wait(0.01)
        release.set()
    assert isinstance(first.exception(), TypeError)
    assert ([each.result() for each in rest], batches) == ([0, 2, 4, 6, 8, 10], [1, 4, 2])


@pytest.mark.skipif(HAS_CUDA, reason="there is a GPU")
@pytest.mark.parametrize("command", [("check", "hello"), ("serve", "--port", "0")])
def test_asking_for_cuda_where_there_is_none_is_a_clear_error(command, tmp_path):
    result = run(*GATE, *command, "--device", "cuda", cwd=tmp_path)
    assert result.returncode == 2
    assert "Error: Cannot use device cuda" in result.stderr


def test_with_a_gpu_that_nothing_installed_can_use_it_says_what_is_missing(monkeypatch):
    monkeypatch.setattr(backends, "_has_a_gpu", lambda: True)
    monkeypatch.setattr(backends, "_has_torch", lambda: False)
    monkeypatch.setattr(backends.onnxruntime, "get_available_providers", list)
    assert Runtime.choose() == Runtime("cpu", "onnx-int8")
    with pytest.raises(ModelError, match=r"torch is not installed .* onnxruntime-gpu is not"):
        Gate.load(device="cuda")
    with pytest.raises(ModelError, match="Unknown device 'gpu'"):
        Gate.load(device="gpu")


@pytest.mark.parametrize("phrase", ["the spoon", "the knife", "the giraffe"])
def test_a_large_jpeg_scores_as_its_pixels_do(gate, phrase):
    large = encode(decode(photo("coffee")).resize((3000, 2000), Image.Resampling.LANCZOS))
    assert decode(large, side=448).size == (750, 500)
    reduced, whole = (gate.check(phrase, [each], "locate") for each in (large, decode(large)))
    assert reduced.scores == pytest.approx(whole.scores, abs=0.05)


def test_the_benchmarks_requests_are_all_different_and_the_gate_takes_them(sidecar, upstream):
    traffic, hashes = Traffic(None), set()
    for make in (traffic.chat(200_000), traffic.locate()):
        for path, pieces in (make(), make()):
            reply = sidecar.call(path, b"".join(pieces))
            decision = reply.headers["x-gate-decision-id"] or reply.json()["id"]
            row = sidecar.row(decision)
            assert (row["action"], row["images_seen"]) == ("allow", 1)
            assert len(b"".join(pieces)) == pytest.approx(200_000 * 4 / 3, rel=0.1)
            hashes.add(row["request_hash"])
    assert len(hashes) == 4
