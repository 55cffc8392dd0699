"""The options of every command that loads an encoder."""

from pathlib import Path
from typing import Annotated

import typer

CacheDir = Annotated[
    Path | None,
    typer.Option(
        envvar="GATE_CACHE_DIR",
        help="Where prepared encoders are kept.",
        show_default="~/.cache/abstention-gate",
    ),
]
ModelsDir = Annotated[
    Path | None,
    typer.Option(envvar="GATE_MODELS_DIR", help="Take checkpoints from here, not from the hub."),
]
