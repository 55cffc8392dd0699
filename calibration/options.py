"""What the offline commands' options share."""

from typing import Annotated, Any

import typer


def option(name: str, text: str, **more: Any) -> Any:
    variable = f"GATE_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=text, **more)


AsJson = Annotated[bool, option("json", "Print JSON.")]
