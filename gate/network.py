"""How the gate reaches other servers."""

import os
import ssl
from dataclasses import dataclass, field
from functools import cached_property
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from yarl import URL

from gate.errors import GateError

File = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Network:
    """`ca` is a PEM file of authorities to trust beside the system's. `proxy` is an HTTP proxy."""

    ca: File | None = None
    proxy: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        try:
            is_usable = not self.proxy or (
                URL(self.proxy).scheme in ("http", "https") and URL(self.proxy).host
            )
        except ValueError:
            is_usable = False
        if not is_usable:
            raise GateError("--upstream-proxy takes a URL such as http://127.0.0.1:3128.")
        if self.ca:
            _ = self.tls  # A wrong file is reported now, and not by the first request.

    @cached_property
    def tls(self) -> ssl.SSLContext:
        return self._trusting()

    def tls_with(self, certificate: File, key: File | None) -> ssl.SSLContext:
        """For a server that wants a client certificate."""
        context = self._trusting()
        load_certificate(context, certificate, key, "--upstream-cert")
        return context

    def proxy_for(self, url: URL) -> str | None:
        if not self.proxy:
            return None
        bypass = {"no": os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")}
        return None if proxy_bypass_environment(f"{url.host}:{url.port}", bypass) else self.proxy

    def _trusting(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if self.ca:
            try:
                context.load_verify_locations(self.ca)
            except OSError as error:
                raise GateError(f"--upstream-ca: cannot use {self.ca}: {_cause(error)}.") from error
        return context


def load_certificate(context: ssl.SSLContext, file: File, key: File | None, option: str) -> None:
    try:
        context.load_cert_chain(file, key, password=b"")  # Or it would ask at the terminal.
    except OSError as error:
        raise GateError(f"{option}: cannot use {file} and its key: {_cause(error)}.") from error


def _cause(error: OSError) -> str:
    if isinstance(error, ssl.SSLError):
        return "expected PEM, with no password on a key, and a key that fits its certificate"
    return str(error.strerror)
