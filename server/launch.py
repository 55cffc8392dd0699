"""Checks everything that can be checked once, and then starts the workers."""

import copy
import os
import socket
import tempfile
from contextlib import ExitStack
from typing import Any

import typer
import uvicorn
from uvicorn.config import LOGGING_CONFIG

from gate import GateError
from gate.models import prepare
from policies.loading import load_policy
from server.app import SETTINGS_VARIABLE, open_log
from server.metrics import SHARED_DIR
from server.settings import Settings

_DRAIN_SECONDS = 30


def launch(settings: Settings, host: str, port: int, workers: int) -> None:
    _preflight(settings, host, port)
    os.environ[SETTINGS_VARIABLE] = settings.model_dump_json()
    behind = settings.upstream or "the built-in localizer"
    typer.echo(
        f"Gate on port {port} of {host}, in front of {behind}; policy {settings.policy}, "
        f"{settings.mode} mode, log in {settings.log_dir}",
        err=True,
    )
    with ExitStack() as stack:
        if workers > 1 and SHARED_DIR not in os.environ:
            os.environ[SHARED_DIR] = stack.enter_context(tempfile.TemporaryDirectory())
        uvicorn.run(
            "server.app:create_worker_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            ws="none",
            access_log=False,  # It would print query strings, which can hold keys.
            server_header=False,
            log_config=_log_config(),
            timeout_graceful_shutdown=_DRAIN_SECONDS,
            timeout_worker_healthcheck=60,  # Loading a model can hold the interpreter for seconds.
        )


def _preflight(settings: Settings, host: str, port: int) -> None:
    """A mistake found here is one clear line. In a worker it would be a traceback."""
    policy = load_policy(settings.policy)
    for place, name in policy.key_variables.items():
        if name not in os.environ:
            raise GateError(f"The policy's {place}.api_key_env names {name}. Set that variable.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise GateError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. Change --port or --host."
        ) from error
    open_log(settings).close()
    if settings.upstream and (settings.upstream.path or "").rstrip("/").endswith("/v1"):
        typer.echo(
            "Warning: --upstream ends in /v1 and the request's own path is appended, so "
            "/v1/chat/completions will go to /v1/v1/chat/completions.",
            err=True,
        )
    prepare(policy.heads, settings.cache_dir, settings.models_dir)


def _log_config() -> dict[str, Any]:
    config = copy.deepcopy(LOGGING_CONFIG)
    config["loggers"]["gate"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    return config
