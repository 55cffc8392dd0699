"""The options that `gate check` and `gate serve` share."""

from typing import Annotated

import typer

from classifiers.options import CacheDir, ModelsDir

__all__ = ["CacheDir", "ModelsDir", "PolicyOption"]

PolicyOption = Annotated[
    str, typer.Option(envvar="GATE_POLICY", help="A shipped policy's name, or a YAML file.")
]
