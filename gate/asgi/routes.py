"""The rules for requests that no protocol scores."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from gate.asgi.bodies import Body
from gate.errors import RequestError

_READ_ONLY = re.compile(
    r"^$|^/v2$|/(models|health)(/|$)|/(healthz|version|ping|info|props|api/tags|api/ps)$"
    r"|/responses/[^/]+(/input_items)?$"
)
_READ_ONLY_POSTS = ("/api/show", "/v2/repository/index")
_OVERRIDES = ("x-http-method-override", "x-http-method", "x-method-override")
# What a server could cut the path at, or climb out of its prefix with.
_AMBIGUOUS = re.compile(r"^(?!/)|[\x00-\x1f\\?#]|/\.\.(/|;|$)")


def check_path(path: str, raw_path: bytes) -> None:
    if _AMBIGUOUS.search(path) or b"#" in raw_path:
        raise RequestError(
            "A path may not hold `..`, `\\`, `?`, `#` or a control character.", code="invalid_path"
        )


def only_reads(method: str, path: str, body: Body) -> bool:
    if any(name in body.headers for name in _OVERRIDES):
        return False
    if method in ("GET", "HEAD"):
        return not body.is_announced and _READ_ONLY.search(path.rstrip("/")) is not None
    return method == "OPTIONS" or (method == "POST" and path.endswith(_READ_ONLY_POSTS))


def is_named(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(path, pattern) for pattern in patterns)
