"""The options that the commands which run a gate share."""

from pathlib import Path
from typing import Annotated

import typer

from gate.classifiers.encoders.store import Store
from gate.classifiers.models import Models
from gate.classifiers.options import CacheDir as CacheDir
from gate.classifiers.options import ModelsDir as ModelsDir
from gate.classifiers.runtime.backends import Runtime
from gate.gate import Gate
from gate.limits import Limits
from gate.network import Network
from gate.policies.loading import load_policy, source_of

DeviceOption = Annotated[
    str, typer.Option(envvar="GATE_DEVICE", help="auto, cpu or cuda. auto takes a GPU if it can.")
]
BackendOption = Annotated[
    str, typer.Option(envvar="GATE_BACKEND", help="auto, onnx-int8, onnx or torch.")
]
PolicyOption = Annotated[
    str, typer.Option(envvar="GATE_POLICY", help="A shipped policy's name, or a YAML file.")
]
TenantOption = Annotated[
    str | None, typer.Option(envvar="GATE_TENANT", help="One of the policy's tenants.")
]


def offline_gate(
    policy: str,
    tenant: str | None,
    cache_dir: Path | None,
    models_dir: Path | None,
    device: str,
    backend: str,
) -> Gate:
    """Not `Gate.load`, which wants the keys of routes. This one forwards nothing."""
    loaded = load_policy(source_of(policy, tenant)).model_copy(update={"tenants": {}})
    store = Store.at(cache_dir, models_dir, Runtime.choose(device, backend))
    models = Models(store, loaded.heads, loaded.examples)
    gate = Gate(loaded, models, None, "enforce", Limits(), Network())
    gate.tenant = tenant
    return gate
