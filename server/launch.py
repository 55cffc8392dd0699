"""Checks everything that can be checked once, and then starts the workers."""

import copy
import os
import socket
import ssl
import tempfile
from contextlib import ExitStack
from typing import Any

import typer
import uvicorn
from uvicorn.config import LOGGING_CONFIG

from gate import GateError
from gate.asgi.fetching import ImageHosts
from gate.classifiers.encoders.store import Store
from gate.classifiers.models import prepare
from gate.classifiers.runtime.backends import Runtime
from gate.network import load_certificate
from gate.policies.loading import check_keys, load_policy, load_tenants
from gate.policies.schema import Policy
from gate.server import tracing
from gate.server.app import SETTINGS_VARIABLE
from gate.server.metrics import SHARED_DIR
from gate.server.settings import Settings
from gate.server.workers import replace_dead_workers_at_once

# Longer than a balancer keeps an idle connection, or it would send into one that is closing.
_KEEP_ALIVE_SECONDS = 75


def launch(settings: Settings) -> None:
    host, port, workers = settings.host, settings.port, settings.workers
    _preflight(settings)
    os.environ[SETTINGS_VARIABLE] = settings.model_dump_json()
    behind = settings.upstream or "the built-in localizer"
    typer.echo(
        f"Gate on port {port} of {host}, in front of {behind}; policy {settings.policy}, "
        f"{settings.mode} mode, log in {settings.log_dir}",
        err=True,
    )
    replace_dead_workers_at_once()
    with ExitStack() as stack:
        if workers > 1 and SHARED_DIR not in os.environ:
            os.environ[SHARED_DIR] = stack.enter_context(tempfile.TemporaryDirectory())
        uvicorn.run(
            "gate.server.app:create_worker_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            ws="none",
            access_log=False,  # It would print query strings, which can hold keys.
            server_header=False,
            log_config=_log_config(),
            timeout_graceful_shutdown=settings.drain_seconds,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            ssl_certfile=settings.tls_cert,
            ssl_keyfile=settings.tls_key,
            proxy_headers=False,
            timeout_worker_healthcheck=60,  # Loading a model can hold the interpreter for seconds.
        )


def _preflight(settings: Settings) -> None:
    """A mistake found here is one clear line. In a worker it would be a traceback."""
    host, port, policy = settings.host, settings.port, load_policy(settings.policy)
    policies = [policy, *load_tenants(policy).values()]
    for each in policies:
        check_keys(each)
    ImageHosts(settings.allow_image_host)
    _check_tls(settings)
    _check_signing(settings, policy)
    tracing.is_wanted()
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise GateError(
            f"Cannot listen on port {port} of {host}: {error.strerror}. Change --port or --host."
        ) from error
    settings.open_log().close()
    if settings.upstream and (settings.upstream.path or "").rstrip("/").endswith("/v1"):
        typer.echo(
            "Warning: --upstream ends in /v1 and the request's own path is appended, so "
            "/v1/chat/completions will go to /v1/v1/chat/completions.",
            err=True,
        )
    runtime = Runtime.choose(settings.device, settings.backend)
    for heads in {tuple(each.heads.items()) for each in policies}:
        prepare(Store.at(settings.cache_dir, settings.models_dir, runtime), dict(heads))


def _check_tls(settings: Settings) -> None:
    if settings.tls_key and not settings.tls_cert:
        raise GateError("--tls-key needs --tls-cert.")
    if settings.upstream_key and not settings.upstream_cert:
        raise GateError("--upstream-key needs --upstream-cert.")
    if settings.tls_cert:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        load_certificate(context, settings.tls_cert, settings.tls_key, "--tls-cert")
    settings.upstream_tls(settings.network())


def _check_signing(settings: Settings, policy: Policy) -> None:
    if not settings.upstream_aws_region:
        return
    if not settings.upstream:
        raise GateError("--upstream-aws-region needs --upstream.")
    if not any(tenant and tenant.keys for tenant in policy.tenants.values()):
        raise GateError(
            "--upstream-aws-region lends the gate's AWS credentials to its callers, so it must "
            "know them. Add a tenant with keys to the policy."
        )
    settings.signer()


def _log_config() -> dict[str, Any]:
    config = copy.deepcopy(LOGGING_CONFIG)
    config["loggers"]["gate"] = {"handlers": ["default"], "level": "INFO", "propagate": False}
    return config
