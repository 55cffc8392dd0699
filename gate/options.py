"""The options that `gate check` and `gate serve` share."""

from typing import Annotated

import typer

from gate.classifiers.options import CacheDir, ModelsDir

__all__ = ["BackendOption", "CacheDir", "DeviceOption", "ModelsDir", "PolicyOption"]

DeviceOption = Annotated[
    str, typer.Option(envvar="GATE_DEVICE", help="auto, cpu or cuda. auto takes a GPU if it can.")
]
BackendOption = Annotated[
    str, typer.Option(envvar="GATE_BACKEND", help="auto, onnx-int8, onnx or torch.")
]
PolicyOption = Annotated[
    str, typer.Option(envvar="GATE_POLICY", help="A shipped policy's name, or a YAML file.")
]
