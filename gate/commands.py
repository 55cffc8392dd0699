"""`gate check`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any, cast

import orjson
import typer
from rich.console import Console

from gate.classifiers.encoders.store import Store
from gate.classifiers.runtime.backends import Runtime
from gate.decision import Decision
from gate.errors import GateError
from gate.options import (
    BackendOption,
    CacheDir,
    DeviceOption,
    ModelsDir,
    PolicyOption,
    TenantOption,
    offline_gate,
)
from gate.policies.loading import load_policy, source_of
from gate.policies.schema import TASKS, Task

_COLOURS = {"allow": "green", "steer": "yellow", "route": "yellow", "refuse": "red"}


def check(
    prompt: Annotated[str, typer.Argument(help="The request's text, or - to read standard input.")],
    image: Annotated[
        list[Path] | None, typer.Option(envvar="GATE_IMAGE", help="An image file. Repeatable.")
    ] = None,
    task: Annotated[str, typer.Option(envvar="GATE_TASK", help=", ".join(TASKS))] = "chat",
    system: Annotated[str, typer.Option(envvar="GATE_SYSTEM", help="The system prompt.")] = "",
    reply: Annotated[
        str | None, typer.Option(envvar="GATE_REPLY", help="A model's reply, to check as well.")
    ] = None,
    schema: Annotated[
        Path | None,
        typer.Option(envvar="GATE_SCHEMA", help="A file with the JSON Schema of the output."),
    ] = None,
    policy: PolicyOption = "default",
    tenant: TenantOption = None,
    as_json: Annotated[
        bool, typer.Option("--json", envvar="GATE_JSON", help="Print the decision as JSON.")
    ] = False,
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Decide on one request. Exits with 0 if it passes, 1 if it is refused, and 2 on an error."""
    if prompt == "-":
        prompt = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    output = _read_schema(schema) if schema else None
    store = Store.at(cache_dir, models_dir, Runtime.choose(device, backend))
    with offline_gate(load_policy(source_of(policy, tenant)), store) as gate:
        gate.tenant = tenant
        decision = gate.check(prompt, image, cast(Task, task), system, reply=reply, schema=output)
    if as_json:
        typer.echo(orjson.dumps(decision.to_dict()))
    else:
        _show(decision)
    if decision.category == "error":
        raise GateError("The request could not be scored.")
    raise typer.Exit(int(decision.refused))


def _read_schema(path: Path) -> dict[str, Any]:
    try:
        schema = json.loads(path.read_bytes())
    except OSError as error:
        raise GateError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise GateError(f"{path} is not valid JSON: {error}.") from error
    if not isinstance(schema, dict):
        raise GateError(f"{path} must hold a JSON Schema, as an object.")
    return schema


def _show(decision: Decision) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    heading = ": ".join(filter(None, (decision.action, decision.category)))
    console.print(heading, style=f"bold {_COLOURS[decision.action]}")
    if decision.message:
        console.print("".join(c if c.isprintable() or c == "\n" else " " for c in decision.message))
    width = max([22, *map(len, decision.scores)]) + 2
    for name, score in decision.scores.items():
        console.print(f"  {name:<{width}}{score:.3f}", style="dim")
    if not decision.scores and not decision.rule:
        console.print(
            "Nothing was scored: chat needs an --image, or a transcript to score.",
            style="dim",
        )
