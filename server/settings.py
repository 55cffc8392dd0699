"""The server's settings, in the form that its worker processes receive them."""

from pathlib import Path

from pydantic import BaseModel, Field, HttpUrl, field_validator

from gate.gate import Mode


class Settings(BaseModel, frozen=True):
    upstream: HttpUrl | None = None
    policy: str = "default"
    mode: Mode = "enforce"
    log_dir: Path = Path("gate-logs")
    log_sample: float = Field(0.01, ge=0, le=1)
    log_prompts: bool = False
    log_thumbnails: bool = False
    log_key: str | None = Field(None, repr=False)
    allow_route: tuple[str, ...] = ()
    max_body_bytes: int = Field(64 << 20, gt=0)
    upstream_timeout: float = Field(600, gt=0)
    cache_dir: Path | None = None
    models_dir: Path | None = None

    @field_validator("upstream")
    @classmethod
    def _is_an_origin(cls, url: HttpUrl | None) -> HttpUrl | None:
        if url and (url.username or url.password or url.query or url.fragment):
            raise ValueError("give an origin and an optional path, with no credentials or query")
        return url
