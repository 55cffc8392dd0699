"""Captures work as CUDA graphs, and does without where that fails."""

import logging
from collections.abc import Callable

import torch
from torch import Tensor

logger = logging.getLogger("gate")

Run = Callable[[], list[Tensor]]

_WARM_UPS = 2
# None is ever freed, not even by a reload. That would free the cuBLAS workspace of their stream,
# which the others still use (pytorch issue 193402).
_every_graph: list[object] = []


class Capturer:
    """For one session, whose graphs share a pool of memory. Call it with `stream` current."""

    def __init__(self, stream: torch.cuda.Stream) -> None:
        self._stream, self._pool = stream, torch.cuda.graph_pool_handle()
        self._has_failed = False

    def captured(self, run: Run) -> Run:
        if self._has_failed:
            return run
        for _ in range(_WARM_UPS):  # Kernels are chosen and workspaces made, which a capture bars.
            run()
        self._stream.synchronize()
        _every_graph.append(graph := torch.cuda.CUDAGraph())
        try:
            # Not `torch.cuda.graph`, which bars other threads from pinning and fetching meanwhile.
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            try:
                outputs = run()
            finally:
                graph.capture_end()
        except RuntimeError as error:
            self._has_failed = True
            logger.warning(
                "A CUDA graph could not be captured, so its model runs slower: %s", error
            )
            return run

        def replay() -> list[Tensor]:
            graph.replay()
            return outputs

        return replay
