"""`gate serve`."""

import os
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from gate import GateError, Limits
from gate.options import BackendOption, CacheDir, DeviceOption, ModelsDir, PolicyOption
from gate.server.settings import Settings

_DEFAULT, _LIMITS = Settings(), Limits()
_SECRETS = ("log_key", "admin_token")  # A flag would show in `ps`.
_PANELS = {"log": "Log", "max": "Limits", "tls": "Network", "upstream": "Network"}


def _option(name: str, text: str, **more: Any) -> Any:
    variable = f"GATE_{name.upper().replace('-', '_')}"
    panel = _PANELS.get(name.partition("-")[0]) if "-" in name else None
    return typer.Option(f"--{name}", envvar=variable, help=text, rich_help_panel=panel, **more)


def serve(
    upstream: Annotated[
        str | None, _option("upstream", "The model's origin, with an optional path prefix.")
    ] = None,
    host: Annotated[str, _option("host", "The address to listen on.")] = _DEFAULT.host,
    port: Annotated[
        int, _option("port", "The port to listen on.", min=0, max=65535)
    ] = _DEFAULT.port,
    policy: PolicyOption = _DEFAULT.policy,
    mode: Annotated[
        str, _option("mode", "enforce, or shadow to log decisions and forward everything.")
    ] = _DEFAULT.mode,
    workers: Annotated[int, _option("workers", "Processes, each with its own models.", min=1)] = 1,
    allow_route: Annotated[
        list[str] | None,
        _option("allow-route", "A path, or a pattern with *, to forward unchecked. Repeatable."),
    ] = None,
    allow_image_host: Annotated[
        list[str] | None,
        _option("allow-image-host", "A host, or *.DOMAIN, to fetch images from. Repeatable."),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        _option("allow-origin", "A web origin whose pages may call the gate. Repeatable."),
    ] = None,
    drain_seconds: Annotated[
        int, _option("drain-seconds", "How long requests may take to finish after SIGTERM.")
    ] = _DEFAULT.drain_seconds,
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
    log_dir: Annotated[Path, _option("log-dir", "The decision log's folder.")] = _DEFAULT.log_dir,
    log_sample: Annotated[
        float, _option("log-sample", "The random share of requests that get every score.")
    ] = _DEFAULT.log_sample,
    log_prompts: Annotated[bool, _option("log-prompts", "Store prompts in the log.")] = False,
    log_thumbnails: Annotated[
        bool, _option("log-thumbnails", "Store small copies of images in the log.")
    ] = False,
    log_max_days: Annotated[float | None, _option("log-max-days", "Delete older files.")] = None,
    log_max_bytes: Annotated[
        int | None, _option("log-max-bytes", "Delete the oldest files past this total.")
    ] = None,
    log_archive: Annotated[
        str | None, _option("log-archive", "Copy the log's files here, as in s3://bucket/gate.")
    ] = None,
    log_archive_seconds: Annotated[
        float, _option("log-archive-seconds", "How often files are closed and copied.")
    ] = _DEFAULT.log_archive_seconds,
    max_body_bytes: Annotated[
        int, _option("max-body-bytes", "The largest request body, inflated or not.")
    ] = _LIMITS.max_body_bytes,
    max_body_seconds: Annotated[
        float, _option("max-body-seconds", "How long a client may take to send a body.")
    ] = _LIMITS.max_body_seconds,
    max_json_depth: Annotated[
        int, _option("max-json-depth", "How deeply a body may be nested.")
    ] = _LIMITS.max_json_depth,
    max_json_values: Annotated[
        int, _option("max-json-values", "The most values in a body.")
    ] = _LIMITS.max_json_values,
    max_images: Annotated[
        int, _option("max-images", "The most images in a turn, and that are kept of a request.")
    ] = _LIMITS.max_images,
    max_pixels: Annotated[
        int, _option("max-pixels", "The most pixels in an image.")
    ] = _LIMITS.max_pixels,
    max_scoring_seconds: Annotated[
        float, _option("max-scoring-seconds", "After this, the policy's on_error decides.")
    ] = _LIMITS.max_scoring_seconds,
    max_queue: Annotated[
        int, _option("max-queue", "Requests that may wait for each stage, in each worker.")
    ] = _LIMITS.max_queue,
    max_buffered_bytes: Annotated[
        int, _option("max-buffered-bytes", "All the requests and replies in a worker's memory.")
    ] = _LIMITS.max_buffered_bytes,
    tls_cert: Annotated[
        Path | None, _option("tls-cert", "Serve HTTPS with this PEM chain.")
    ] = None,
    tls_key: Annotated[Path | None, _option("tls-key", "Its key, if in another file.")] = None,
    upstream_timeout: Annotated[
        float, _option("upstream-timeout", "Seconds for which the upstream may stay silent.")
    ] = _DEFAULT.upstream_timeout,
    upstream_ca: Annotated[
        Path | None, _option("upstream-ca", "More authorities to trust.")
    ] = None,
    upstream_cert: Annotated[
        Path | None, _option("upstream-cert", "A client certificate for the upstream.")
    ] = None,
    upstream_key: Annotated[
        Path | None, _option("upstream-key", "Its key, if in another file.")
    ] = None,
    upstream_proxy: Annotated[str | None, _option("upstream-proxy", "An HTTP proxy's URL.")] = None,
    upstream_aws_region: Annotated[
        str | None,
        _option("upstream-aws-region", "Sign for Bedrock there, with the gate's own credentials."),
    ] = None,
) -> None:
    """Run the sidecar. Without --upstream it serves the check API and the built-in localizer."""
    given = {name: value for name, value in locals().items() if value not in (None, "")}
    given["limits"] = Limits(**{field.name: given.pop(field.name) for field in fields(Limits)})
    given |= {name: os.environ.get(f"GATE_{name.upper()}", "").strip() or None for name in _SECRETS}
    try:
        settings = Settings.model_validate(given)
    except ValidationError as error:
        details = error.errors()[0]
        flag = str(details["loc"][0]).replace("_", "-")
        example = " For example: http://127.0.0.1:8000" if flag == "upstream" else ""
        problem = details["msg"].removeprefix("Value error, ")
        raise GateError(f"--{flag}: {problem}.{example}") from None

    # Imported late: the web stack would slow the start of every other command.
    from gate.server.launch import launch

    launch(settings)
