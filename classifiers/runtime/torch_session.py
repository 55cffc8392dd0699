"""Runs a graph with PyTorch: in batches and, on a GPU, in half precision as CUDA graphs."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from gate.classifiers.arrays import Floats
from gate.classifiers.runtime.batching import Batcher
from gate.classifiers.runtime.cuda_graphs import Capturer
from gate.classifiers.runtime.pacing import checkpoint
from gate.classifiers.runtime.session import DeviceArray
from gate.classifiers.runtime.torch_graph import TorchGraph

# A CUDA graph has fixed shapes, so inputs are padded to one of a few.
SIZES = {"batch": (1, 2, 4, 8, 16, 32, 64), "tokens": (16, 32, 64, 96, 136)}

# All sessions take turns on one stream, so that a capture cannot take in another's work.
_turn = threading.Lock()

Inputs = dict[str, Tensor]


@cache
def _the_stream() -> torch.cuda.Stream:
    return torch.cuda.Stream()  # type: ignore[no-untyped-call]


class TorchSession:
    """Outputs have the inputs' `batch` as their first axis, and any `tokens` as their second."""

    def __init__(self, model: Path | bytes, device: str, *, half: bool | None = None) -> None:
        loaded = onnx.load(model) if isinstance(model, Path) else onnx.load_from_string(model)
        self._is_gpu = device == "cuda"
        # Apart, as a circle would leave it to the garbage collector, which may run in a capture.
        runner = _Runner(
            TorchGraph(loaded, device, half=self._is_gpu if half is None else half), device
        )
        most = SIZES["batch"][-1] if runner.is_batched else 1
        self._batcher = Batcher(runner.run, lambda job: runner.size(job, "batch") or 1, most)

    def __call__(self, **inputs: DeviceArray) -> list[Floats]:
        return [each.cpu().float().numpy() for each in self.on_device(**inputs)]

    def on_device(self, **inputs: DeviceArray) -> list[Tensor]:
        checkpoint()
        return self._batcher({name: self._staged(value) for name, value in inputs.items()})

    def _staged(self, value: DeviceArray) -> Tensor:
        """Each caller pins its own inputs, while the GPU works on another batch."""
        if isinstance(value, Tensor):
            return value
        tensor = torch.from_numpy(np.require(value, requirements=["C", "W"]))
        return tensor.pin_memory() if self._is_gpu else tensor


class _Runner:
    def __init__(self, graph: TorchGraph, device: str) -> None:
        self._graph, self._device, is_gpu = graph, device, device == "cuda"
        with _turn:
            self._stream = _the_stream() if is_gpu else None
        self._capturer = Capturer(self._stream) if self._stream else None
        self._plans: dict[tuple[int, int], tuple[Inputs, Callable[[], list[Tensor]]]] = {}
        self.is_batched = any("batch" in each for each in graph.dimensions.values())
        if is_gpu:
            torch.cuda.current_stream().synchronize()  # The weights were copied on that one.

    def size(self, job: Inputs, dimension: str) -> int:
        for name, dimensions in self._graph.dimensions.items():
            if dimension in dimensions:
                return job[name].shape[dimensions.index(dimension)]
        return 0

    @torch.inference_mode()
    def run(self, jobs: Sequence[Inputs]) -> list[list[Tensor]]:
        run = self._run_padded if self.is_batched else self._run_alone
        if self._stream is None:
            return run(jobs)
        with _turn, torch.cuda.stream(self._stream):
            results = run(jobs)
            self._stream.synchronize()
            for job in jobs:  # Freeing pinned memory marks the stream, so not during a capture.
                job.clear()
        return results

    def _run_alone(self, jobs: Sequence[Inputs]) -> list[list[Tensor]]:
        return [self._graph({name: x.to(self._device) for name, x in jobs[0].items()})]

    def _run_padded(self, jobs: Sequence[Inputs]) -> list[list[Tensor]]:
        shapes = [(self.size(job, "batch"), self.size(job, "tokens")) for job in jobs]
        rows, tokens = sum(shape[0] for shape in shapes), max(shape[1] for shape in shapes)
        key = _padded(rows, "batch"), tokens and _padded(tokens, "tokens")
        if key not in self._plans:
            self._plans[key] = self._plan(jobs[0], dict(zip(SIZES, key, strict=True)))
        inputs, run = self._plans[key]

        starts = np.cumsum([0, *(shape[0] for shape in shapes)]).tolist()
        for name, buffer in inputs.items():
            if tokens:  # A mask must not keep an earlier batch's ones.
                buffer.zero_()
            for job, start in zip(jobs, starts, strict=False):
                first = start if self._graph.dimensions[name][0] == "batch" else 0
                place = buffer[first:][tuple(map(slice, job[name].shape))]
                place.copy_(job[name], non_blocking=True)
        outputs = run()
        # Copies, since the next run writes over these.
        return [
            [each[start : start + count, : length or None].clone() for each in outputs]
            for start, (count, length) in zip(starts, shapes, strict=False)
        ]

    def _plan(
        self, like: Inputs, sizes: Mapping[str, int]
    ) -> tuple[Inputs, Callable[[], list[Tensor]]]:
        inputs = {}
        for name, dimensions in self._graph.dimensions.items():
            shape = list(map(sizes.get, dimensions, like[name].shape))
            dtype = torch.float32 if like[name].is_floating_point() else like[name].dtype
            inputs[name] = torch.zeros(shape, dtype=dtype, device=self._device)
        run = partial(self._graph, inputs)
        return inputs, self._capturer.captured(run) if self._capturer else run


def _padded(size: int, dimension: str) -> int:
    return next((each for each in SIZES[dimension] if each >= size), size)
