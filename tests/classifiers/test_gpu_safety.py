"""What guards a GPU's first run, as far as a CPU can show it. CUDA's own calls are faked."""

import gc
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from gate.classifiers.encoders.siglip import SigLIP
from gate.classifiers.errors import ModelFileError
from gate.classifiers.models import Models
from gate.classifiers.runtime import cuda_graphs
from gate.classifiers.runtime.graph import Graph
from gate.classifiers.runtime.torch_session import TorchSession
from gate.classifiers.self_check import check_against


def test_the_self_check_passes_another_back_end_and_stops_a_wrong_one(gate, store):
    reference = Models(store, {})
    check_against(gate._models, reference)
    wrong = Models(gate._models.store, {})
    wrong._encoders[SigLIP].patch_tokens = lambda _: np.ones((1, 196, 768), np.float32)
    with pytest.raises(ModelFileError, match="and the CPU"):
        check_against(wrong, reference)


def test_where_capture_fails_it_says_so_and_runs_without(monkeypatch, caplog):
    class Failing:
        def capture_begin(self, *_, **__):
            pass

        def capture_end(self):
            raise RuntimeError("operation not permitted when stream is capturing")

    monkeypatch.setattr(torch.cuda, "CUDAGraph", Failing)
    monkeypatch.setattr(torch.cuda, "graph_pool_handle", object)
    monkeypatch.setattr(cuda_graphs, "_every_graph", graphs := [])
    capturer = cuda_graphs.Capturer(SimpleNamespace(synchronize=lambda: None))
    assert [capturer.captured(lambda n=n: [n])() for n in (1, 2)] == [[1], [2]]
    assert (caplog.text.count("could not be captured"), len(graphs)) == (1, 1)


def test_a_session_is_freed_without_the_garbage_collector():
    graph = Graph(None)
    model = graph.serialize({"y": graph.op("Relu", graph.input("x", ["batch", 2]))})
    session = TorchSession(model, "cpu")
    session(x=np.ones((1, 2), np.float32))
    runner = weakref.ref(session._batcher._run.__self__)
    gc.disable()
    try:
        del session
        assert runner() is None
    finally:
        gc.enable()
