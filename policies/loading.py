"""Turns a pack's name or a file, and all that it extends, into one policy."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from gate.policies.document import Document
from gate.policies.errors import InvalidPolicyError, suggest
from gate.policies.schema import VERSION, Policy

PACKS = {path.stem: path for path in sorted(Path(__file__).with_name("packs").glob("*.yaml"))}

_PHRASE_LISTS = ("always_refuse", "always_allow")


def load_policy(source: str | Path = "default") -> Policy:
    """Load a shipped pack by name, or a file. A `Path` is always a file."""
    path = _locate(source, Path())
    if not path.exists():
        raise InvalidPolicyError(f"{_not_found(source)}.")
    return _load(path, ())


def load_tenants(policy: Policy) -> dict[str, Policy]:
    """Each tenant's policy. Tenants that name the same one share it."""
    loaded: dict[str | None, Policy] = {None: policy}
    for name, tenant in policy.tenants.items():
        if tenant and tenant.policy and tenant.policy not in loaded:
            own = loaded[tenant.policy] = load_policy(tenant.policy)
            # It may well extend the file that lists it, and so inherit the list.
            if own.tenants and own.tenants != policy.tenants:
                raise InvalidPolicyError(
                    f"{tenant.policy} is the policy of tenant {name}, and has tenants itself. "
                    "List all tenants in one file."
                )
    return {name: loaded[each.policy] for name, each in policy.tenants.items() if each}


def source_of(source: str, tenant: str | None) -> str:
    """The name or file of a tenant's policy, or `source` itself for no tenant."""
    if tenant is None:
        return source
    tenants = {name: each for name, each in load_policy(source).tenants.items() if each}
    if tenant not in tenants:
        fix = suggest(tenant, list(tenants)) if tenants else "Name the file that lists it"
        raise InvalidPolicyError(f"The policy {source} has no tenant {tenant[:64]!a}. {fix}.")
    return tenants[tenant].policy or source


def check_keys(policy: Policy) -> None:
    """Apart from loading, since a policy can be checked and tuned where its keys are not kept."""
    for place, name in policy.key_variables.items():
        if name not in os.environ:
            raise InvalidPolicyError(
                f"The policy's {place}.api_key_env names {name}. Set that variable."
            )


def files_of(source: str | Path) -> list[Path]:
    """The policy's file, those that it names at any depth, and their heads, if they can be read."""
    policies, heads = [_locate(source, Path())], []
    for path in policies:  # It grows meanwhile.
        with suppress(InvalidPolicyError, OSError, RuntimeError, ValueError):
            content = Document.read(path).content
            named = _mapping(content.get("heads")).values()
            heads += [path.parent / Path(n).expanduser() for n in named if isinstance(n, str)]
            tenants = map(_mapping, _mapping(content.get("tenants")).values())
            for name in (content.get("extends"), *(each.get("policy") for each in tenants)):
                other = _locate(name, path.parent) if isinstance(name, str) else path
                if other.resolve() not in map(Path.resolve, policies):
                    policies.append(other)
    return policies + heads


def _locate(source: str | Path, folder: Path) -> Path:
    if isinstance(source, str) and source in PACKS:
        return PACKS[source]
    return folder / Path(source).expanduser()


def _not_found(source: str | Path) -> str:
    fix = suggest(str(source), list(PACKS))
    return f"{source} is neither a file nor a shipped policy. {fix}, or give a file's path"


def _load(path: Path, children: tuple[Path, ...]) -> Policy:
    document = Document.read(path)
    # A section whose entries are all commented out reads as null.
    own = {key: value for key, value in document.content.items() if value is not None}
    if own.pop("version", str(VERSION)) not in (str(VERSION), f"{VERSION}.0"):
        raise document.mistake(
            ["version"], f"this release reads version {VERSION}. Write that, or upgrade the gate"
        )
    own.pop("extends", None)
    if isinstance(heads := own.get("heads"), dict):
        own["heads"] = {
            name: (path.parent / Path(file).expanduser()).resolve()
            if isinstance(file, str)
            else file
            for name, file in heads.items()
        }
    if isinstance(tenants := own.get("tenants"), dict):
        own["tenants"] = {name: _anchored(document, name, each) for name, each in tenants.items()}

    parent = _parent(document, (*children, path.resolve()))
    try:
        # The parent is valid, so whatever is wrong with the merged policy is wrong in this file.
        policy = Policy.model_validate(_inherit(parent, own))
    except ValidationError as error:
        raise document.mistakes(error) from None
    if parent is None:
        return policy
    # Joined after validation, so that a mistake's position is its position in this file.
    joined = {key: getattr(parent, key) + getattr(policy, key) for key in _PHRASE_LISTS}
    return policy.model_copy(update={key: value for key, value in joined.items() if value})


def _anchored(document: Document, name: str, tenant: Any) -> Any:
    """With the path of its policy made absolute."""
    if not isinstance(source := _mapping(tenant).get("policy"), str) or source in PACKS:
        return tenant
    if not (path := _locate(source, document.path.parent)).exists():
        raise document.mistake(["tenants", name, "policy"], _not_found(source))
    # Not resolved: a mounted ConfigMap's files are links, whose targets change with each update.
    return tenant | {"policy": os.path.abspath(path)}  # noqa: PTH100


def _parent(document: Document, chain: tuple[Path, ...]) -> Policy | None:
    name = document.content.get("extends", "default")
    if name is None:
        return None
    if not isinstance(name, str):
        raise document.mistake(["extends"], "name one shipped policy or file")
    path = _locate(name, document.path.parent)
    if not path.exists():
        raise document.mistake(["extends"], _not_found(name))
    if path.resolve() in chain:
        raise document.mistake(["extends"], f"{name} leads back to this file. Break the circle")
    return _load(path, chain)


def _inherit(parent: Policy | None, own: dict[str, Any]) -> dict[str, Any]:
    if parent is None:
        base: dict[str, Any] = {"wording": dict(_shipped_wording())}
    else:
        base = parent.model_dump(exclude_unset=True, exclude={"description", *_PHRASE_LISTS})

    # A child's `all` overrides what its parent set for single tasks.
    for category, by_task in _mapping(own.get("thresholds")).items():
        for levels in base.get("thresholds", {}).get(category, {}).values():
            for action in _mapping(_mapping(by_task).get("all")):
                levels.pop(action, None)
    # A new language starts as a copy of the English text.
    for language in _mapping(own.get("wording")):
        base["wording"].setdefault(language, base["wording"]["en"])
    return _merge(base, own)


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_mappings = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = _merge(base[key], value) if both_mappings else value
    return merged


@cache
def _shipped_wording() -> dict[str, Any]:
    files = sorted(Path(__file__).with_name("texts").glob("*.yaml"))
    # They need no line numbers for errors, and this loader is ten times as quick.
    return {path.stem: yaml.load(path.read_bytes(), yaml.CBaseLoader) for path in files}  # noqa: S506
