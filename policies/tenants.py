"""A policy's `tenants` section: the products behind one gate, and how a request finds its own."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import AfterValidator

from gate.policies.section import Origin, Section, Text, matching

Mode = Literal["enforce", "shadow"]

TenantName = Annotated[
    str, matching(r"[A-Za-z0-9][\w.-]{0,63}", "name it with letters, digits, _, - and . only")
]
HeaderName = Annotated[
    str, matching(r"[\w-]+", "write a header's name, such as x-tenant"), AfterValidator(str.lower)
]
_Digest = Annotated[
    str,
    matching("[0-9a-fA-F]{64}", "write the key's SHA-256 in 64 hexadecimal digits, never the key"),
    AfterValidator(str.lower),
]


def _as_prefix(path: str) -> str:
    prefix = path.rstrip("/")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)+", prefix, re.ASCII):
        raise ValueError("write the start of a path, such as /hr")
    if f"{prefix}/".startswith("/gate/"):
        raise ValueError("/gate holds the gate's own routes. Choose another prefix")
    return prefix


class Tenant(Section):
    """What is unset is as for requests that have no tenant."""

    policy: Text | None = None  # A shipped policy's name, or a file.
    mode: Mode | None = None
    upstream: Origin | None = None
    prefix: Annotated[str, AfterValidator(_as_prefix)] | None = None
    models: tuple[Text, ...] = ()
    keys: tuple[_Digest, ...] = ()


def check_apart(tenants: Mapping[str, Tenant]) -> None:
    owners: dict[tuple[str, str], str] = {}
    for name, tenant in tenants.items():
        claims = [("prefix", tenant.prefix)] if tenant.prefix else []
        for claim in (*claims, *(("key", key) for key in tenant.keys)):
            if (owner := owners.setdefault(claim, name)) != name:
                raise ValueError(f"{owner} and {name} have the same {claim[0]}. Give each its own")
