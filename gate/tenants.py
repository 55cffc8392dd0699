"""Which tenant a request belongs to, from what its caller has shown or named."""

import hashlib
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from gate.errors import RequestError
from gate.policies.schema import Policy


class TenantDeniedError(RequestError):
    status = 403

    def __init__(self, message: str) -> None:
        super().__init__(message, code="tenant_denied")


class Tenants:
    def __init__(self, policy: Policy) -> None:
        self.settings = {name: each for name, each in policy.tenants.items() if each}
        self.header = policy.tenant_header
        self._by_key = {key: name for name, each in self.settings.items() for key in each.keys}
        prefixes = ((each.prefix, name) for name, each in self.settings.items() if each.prefix)
        self.prefixes = sorted(prefixes, reverse=True)  # So /a/b comes before /a.
        self.have_upstreams = any(each.upstream for each in self.settings.values())

    def choose(self, digests: Collection[str], named: Iterable[str], model: str = "") -> str | None:
        """`digests` are of the caller's credentials. `named` are the tenants that it asked for."""
        admitting = {self._by_key[each] for each in digests if each in self._by_key}
        if len(claimed := admitting.union(named)) > 1:
            raise TenantDeniedError(
                "The request's key, path and headers do not all belong to the same tenant."
            )
        name = next(iter(claimed), None) or self._serving(model)
        if name and self.settings[name].keys and name not in admitting:
            raise TenantDeniedError("This request belongs to a tenant that does not list its key.")
        return name

    def _serving(self, model: str) -> str | None:
        listed = ((name, each) for name, own in self.settings.items() for each in own.models)
        return next((name for name, each in listed if model and fnmatchcase(model, each)), None)


def digest_of(credential: bytes) -> str:
    return hashlib.sha256(credential).hexdigest()
