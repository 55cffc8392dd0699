"""`gate serve`."""

import os
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from gate import GateError
from gate.options import CacheDir, ModelsDir, PolicyOption
from server.settings import Settings

_DEFAULT = Settings()


def _option(name: str, text: str, **more: Any) -> Any:
    variable = f"GATE_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=text, **more)


def serve(
    upstream: Annotated[
        str | None, _option("upstream", "The model's origin, with an optional path prefix.")
    ] = None,
    host: Annotated[str, _option("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _option("port", "The port to listen on.", min=0, max=65535)] = 8080,
    policy: PolicyOption = _DEFAULT.policy,
    mode: Annotated[
        str, _option("mode", "enforce, or shadow to log decisions and forward everything.")
    ] = _DEFAULT.mode,
    workers: Annotated[int, _option("workers", "Processes, each with its own models.", min=1)] = 1,
    log_dir: Annotated[Path, _option("log-dir", "The decision log's folder.")] = _DEFAULT.log_dir,
    log_sample: Annotated[
        float, _option("log-sample", "The random share of requests that get every score.")
    ] = _DEFAULT.log_sample,
    log_prompts: Annotated[bool, _option("log-prompts", "Store prompts in the log.")] = False,
    log_thumbnails: Annotated[
        bool, _option("log-thumbnails", "Store small copies of images in the log.")
    ] = False,
    allow_route: Annotated[
        list[str] | None,
        _option("allow-route", "A path, or a pattern with *, to forward unchecked. Repeatable."),
    ] = None,
    max_body_bytes: Annotated[
        int, _option("max-body-bytes", "The largest request body.")
    ] = _DEFAULT.max_body_bytes,
    upstream_timeout: Annotated[
        float, _option("upstream-timeout", "Seconds for which the upstream may stay silent.")
    ] = _DEFAULT.upstream_timeout,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Run the sidecar. Without --upstream it serves the check API and the built-in localizer."""
    try:
        settings = Settings.model_validate(
            {
                "upstream": upstream or None,
                "policy": policy,
                "mode": mode,
                "log_dir": log_dir,
                "log_sample": log_sample,
                "log_prompts": log_prompts,
                "log_thumbnails": log_thumbnails,
                "log_key": os.environ.get("GATE_LOG_KEY"),  # A flag would show in `ps`.
                "allow_route": allow_route or (),
                "max_body_bytes": max_body_bytes,
                "upstream_timeout": upstream_timeout,
                "cache_dir": cache_dir,
                "models_dir": models_dir,
            }
        )
    except ValidationError as error:
        details = error.errors()[0]
        flag = str(details["loc"][0]).replace("_", "-")
        example = " For example: http://127.0.0.1:8000" if flag == "upstream" else ""
        problem = details["msg"].removeprefix("Value error, ")
        raise GateError(f"--{flag}: {problem}.{example}") from None

    # Imported late: the web stack would slow the start of every other command.
    from server.launch import launch

    launch(settings, host, port, workers)
