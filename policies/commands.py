"""`gate policy`."""

from typing import Annotated

import typer
import yaml

from gate.policies.loading import load_policy
from gate.policies.schema import VERSION

app = typer.Typer(help="Validate and inspect policies.", no_args_is_help=True)

Source = Annotated[
    str, typer.Argument(envvar="GATE_POLICY", help="A shipped policy's name, or a YAML file.")
]


@app.command()
def check(policy: Source = "default") -> None:
    """Validate a policy, and print its fingerprint."""
    typer.echo(f"{policy} is valid (fingerprint {load_policy(policy).fingerprint})")


@app.command()
def show(policy: Source = "default") -> None:
    """Print a policy with all that it inherits, as a policy file that stands alone."""
    loaded = load_policy(policy)
    content = {"version": VERSION, "extends": None, "on_error": loaded.on_error}
    content |= loaded.model_dump(mode="json", exclude_unset=True)
    typer.echo(yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100), nl=False)
