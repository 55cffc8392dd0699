"""The gate's graphs without their weights, which are too large to travel and change no time."""

import json
import lzma
import math
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

FOLDER = Path(__file__).with_name("graphs")

_KEPT = 16  # A constant with no more values is a setting, and no weight.


def path_of(name: str, *, int8: bool) -> Path:
    return FOLDER / f"{name}{'.int8' * int8}.onnx.xz"


def stripped(model: onnx.ModelProto) -> bytes:
    """Each weight keeps its shape, and rough bounds for its values."""
    for tensor in model.graph.initializer:
        values = numpy_helper.to_array(tensor)
        if values.size > _KEPT and values.dtype in (np.float32, np.uint8):
            mean, spread = float(values.mean()), math.sqrt(3) * float(values.std())
            tensor.doc_string = json.dumps([float(f"{mean + s * spread:.2g}") for s in (-1, 1)])
            tensor.ClearField("raw_data")
    serialized: bytes = model.SerializeToString()
    return serialized


def read(name: str, *, int8: bool) -> onnx.ModelProto:
    return onnx.load_from_string(lzma.decompress(path_of(name, int8=int8).read_bytes()))


def filled(name: str, *, int8: bool) -> bytes:
    model, rng = read(name, int8=int8), np.random.default_rng(0)
    for tensor in model.graph.initializer:
        if tensor.doc_string:
            low, high = json.loads(tensor.doc_string)
            values = low + (high - low) * rng.random(tuple(tensor.dims), np.float32)
            tensor.raw_data = values.astype(
                helper.tensor_dtype_to_np_dtype(tensor.data_type)
            ).tobytes()
    serialized: bytes = model.SerializeToString()
    return serialized
