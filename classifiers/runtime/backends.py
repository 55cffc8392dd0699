"""Where a graph runs, and on what."""

import ctypes
import importlib.util
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, cast, get_args

import onnxruntime

from gate.classifiers.errors import ModelFileError
from gate.classifiers.runtime.onnx_session import CUDA_PROVIDER, OnnxSession
from gate.classifiers.runtime.session import Session

Device = Literal["auto", "cpu", "cuda"]
Backend = Literal["auto", "onnx-int8", "onnx", "torch"]

DEVICES: tuple[Device, ...] = get_args(Device)
BACKENDS: tuple[Backend, ...] = get_args(Backend)


@dataclass(frozen=True)
class Runtime:
    """The default is the reference that heads are trained on, and the others are tested against."""

    device: Literal["cpu", "cuda"] = "cpu"
    backend: Literal["onnx-int8", "onnx", "torch"] = "onnx"

    @classmethod
    def choose(cls, device: str = "auto", backend: str = "auto") -> Self:
        for name, value, known in (("device", device, DEVICES), ("backend", backend, BACKENDS)):
            if value not in known:
                raise ModelFileError(f"Unknown {name} {value!r}. Use one of {', '.join(known)}.")
        if backend == "torch" and not _has_torch():
            raise ModelFileError('The torch back end needs `pip install ".[cuda]"`.')
        if device != "cpu":
            obstacles = []
            for name in ("torch", "onnx") if backend == "auto" else (backend,):
                if not (obstacle := _keeps_off_the_gpu(name)):
                    return cls("cuda", cast(Any, name))
                obstacles.append(obstacle)
            if device == "cuda":
                causes = ", and ".join(dict.fromkeys(obstacles))
                raise ModelFileError(f"Cannot use device cuda: {causes}. Use cpu or auto.")
        return cls("cpu", "onnx-int8" if backend == "auto" else cast(Any, backend))

    @property
    def is_int8(self) -> bool:
        return self.backend == "onnx-int8"

    def load(self, model: Path | bytes, *, is_heavy: bool = False) -> Session:
        """On a CPU, a graph that `is_heavy` runs at a lower priority."""
        if self.backend != "torch":
            return OnnxSession(model, self.device, is_heavy=is_heavy)
        # Imported late, so that a gate that does not use torch never imports it.
        from gate.classifiers.runtime.torch_session import TorchSession

        return TorchSession(model, self.device)


def _has_torch() -> bool:
    return importlib.util.find_spec("torch") is not None


def _keeps_off_the_gpu(backend: str) -> str | None:
    if backend == "onnx-int8":
        return "the onnx-int8 back end is for CPUs"
    if not _has_a_gpu():
        return "no NVIDIA GPU was found"
    if backend == "onnx":
        is_built_for_it = CUDA_PROVIDER in onnxruntime.get_available_providers()
        return None if is_built_for_it else "onnxruntime-gpu is not installed"
    if not _has_torch():
        return 'torch is not installed (`pip install ".[cuda]"`)'
    is_usable = importlib.import_module("torch").cuda.is_available()
    return None if is_usable else "this build of torch cannot use the GPU"


def _has_a_gpu() -> bool:
    """Asks the driver, which takes far less time and memory than importing torch."""
    with suppress(OSError):
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        count = ctypes.c_int()
        failed = driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count))
        return not failed and count.value > 0
    return False
