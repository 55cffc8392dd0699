"""The options that the commands which run a gate share."""

from typing import Annotated

import typer

from gate.classifiers.encoders.store import Store
from gate.classifiers.models import Models
from gate.classifiers.options import CacheDir as CacheDir
from gate.classifiers.options import ModelsDir as ModelsDir
from gate.gate import Gate
from gate.limits import Limits
from gate.log import DecisionLog
from gate.network import Network
from gate.policies.schema import Policy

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


def offline_gate(policy: Policy, source: Store | Gate, log: DecisionLog | None = None) -> Gate:
    """Not `Gate.load`, which wants the keys of routes. This one forwards nothing.

    From another gate, it shares that one's encoders.
    """
    alone = policy.model_copy(update={"tenants": {}})
    if isinstance(source, Gate):
        models = source._models.for_policy(policy.heads, policy.examples)
    else:
        models = Models(source, policy.heads, policy.examples)
    return Gate(alone, models, log, "enforce", Limits(), Network())
