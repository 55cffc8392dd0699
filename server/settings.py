"""The server's settings, in the form that its worker processes receive them."""

import re
from pathlib import Path
from ssl import SSLContext

from pydantic import BaseModel, Field, HttpUrl, field_validator

from gate import DecisionLog, Limits, Network
from gate.asgi.guard import UPSTREAM_TIMEOUT
from gate.asgi.signing import Signer
from gate.gate import Mode
from gate.log.decisions import ARCHIVE_SECONDS


class Settings(BaseModel, frozen=True, extra="forbid"):
    upstream: HttpUrl | None = None
    host: str = "127.0.0.1"
    port: int = 8080
    workers: int = 1
    policy: str = "default"
    mode: Mode = "enforce"
    log_dir: Path = Path("gate-logs")
    log_sample: float = Field(0.01, ge=0, le=1)
    log_prompts: bool = False
    log_thumbnails: bool = False
    log_key: str | None = Field(None, repr=False)
    log_max_days: float | None = Field(None, gt=0)
    log_max_bytes: int | None = Field(None, ge=1 << 16)
    log_archive: str | None = Field(None, pattern="://")
    log_archive_seconds: float = Field(ARCHIVE_SECONDS, gt=0)
    admin_token: str | None = Field(None, repr=False)
    allow_route: tuple[str, ...] = ()
    allow_image_host: tuple[str, ...] = ()
    allow_origin: tuple[str, ...] = ()
    limits: Limits = Limits()
    drain_seconds: int = Field(30, gt=0)
    tls_cert: Path | None = None
    tls_key: Path | None = None
    upstream_timeout: float = Field(UPSTREAM_TIMEOUT, gt=0)
    upstream_ca: Path | None = None
    upstream_cert: Path | None = None
    upstream_key: Path | None = None
    upstream_proxy: str | None = Field(None, repr=False)
    upstream_aws_region: str | None = None
    device: str = "auto"
    backend: str = "auto"
    cache_dir: Path | None = None
    models_dir: Path | None = None

    @field_validator("upstream")
    @classmethod
    def _is_an_origin(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password or url.query or url.fragment):
            raise ValueError("give an origin and an optional path, with no credentials or query")
        return url

    @field_validator("upstream_aws_region")
    @classmethod
    def _is_a_region(cls, region: str | None) -> str | None:
        if region and not re.fullmatch(r"[a-z]+(-[a-z]+)+-\d+", region):
            raise ValueError("give a region, such as us-east-1")
        return region

    def signer(self) -> Signer | None:
        return Signer(self.upstream_aws_region) if self.upstream_aws_region else None

    def network(self) -> Network:
        return Network(ca=self.upstream_ca, proxy=self.upstream_proxy)

    def upstream_tls(self, network: Network) -> SSLContext | None:
        """The client certificate is shown to the main upstream, and to no other server."""
        return (
            network.tls_with(self.upstream_cert, self.upstream_key) if self.upstream_cert else None
        )

    def open_log(self) -> DecisionLog:
        return DecisionLog(
            self.log_dir,
            sample=self.log_sample,
            prompts=self.log_prompts,
            thumbnails=self.log_thumbnails,
            key=self.log_key,
            max_days=self.log_max_days,
            max_bytes=self.log_max_bytes,
            archive=self.log_archive,
            archive_seconds=self.log_archive_seconds,
        )
