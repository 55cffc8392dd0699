"""Runs a graph with ONNX Runtime."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import onnxruntime

from gate.classifiers.arrays import Floats
from gate.classifiers.errors import ModelFileError
from gate.classifiers.runtime.pacing import interruptible
from gate.classifiers.runtime.priority import lower_priority

CUDA_PROVIDER = "CUDAExecutionProvider"

_MAX_THREADS = 8
_FATAL = 4

# The variable comes too late where the host has imported the library first, and Windows ignores it.
if os.environ["ORT_DISABLE_TELEMETRY"] == "1":
    onnxruntime.disable_telemetry_events()

_sessions: WeakSet[Any] = WeakSet()


def _never_free_inherited_sessions() -> None:
    """Freeing a session joins its threads. A forked process has none of them, and would crash."""
    for session in _sessions:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(session))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_never_free_inherited_sessions)


class OnnxSession:
    def __init__(self, model: Path | bytes, device: str, *, is_heavy: bool) -> None:
        # A session's threads take their priority from the thread that makes it.
        with ThreadPoolExecutor(1, initializer=lower_priority if is_heavy else None) as maker:
            self._session = maker.submit(_open, model, device).result()
        _sessions.add(self._session)

    def __call__(self, **inputs: Any) -> list[Floats]:
        options = onnxruntime.RunOptions()
        options.log_severity_level = _FATAL  # An error is raised, and being stopped is none.
        with interruptible(partial(setattr, options, "terminate", True)):
            outputs: list[Floats] = self._session.run(None, inputs, options)
        return outputs

    on_device = __call__


def _open(model: Path | bytes, device: str) -> Any:
    options = onnxruntime.SessionOptions()
    # Left to itself the runtime counts the host's cores, not those that this process may use.
    if hasattr(os, "sched_getaffinity"):
        options.intra_op_num_threads = min(len(os.sched_getaffinity(0)), _MAX_THREADS)
    # Several sessions share the cores with an event loop: an idle one must not spin.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if device == "cpu":
        options.enable_cpu_mem_arena = False  # It doubles for a new shape, and never shrinks.
        # This fused kernel is slower on a CPU than the two that it replaces.
        slower = ["SkipLayerNormFusion"]
        return onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"], disabled_optimizers=slower
        )
    onnxruntime.preload_dlls()
    # By default it multiplies with a 10-bit mantissa.
    providers = [(CUDA_PROVIDER, {"use_tf32": 0})]
    session = onnxruntime.InferenceSession(model, options, providers=providers)
    if CUDA_PROVIDER not in session.get_providers():  # It falls back with only a warning.
        raise ModelFileError("ONNX Runtime could not start on the GPU. Its warning says why.")
    return session
