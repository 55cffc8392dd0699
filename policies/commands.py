"""`gate policy`."""

from typing import Annotated

import typer
import yaml

from gate.classifiers.encoders.store import Store
from gate.classifiers.models import Models
from gate.classifiers.options import CacheDir, ModelsDir
from gate.classifiers.own_categories.probes import Fitter
from gate.classifiers.runtime.backends import Runtime
from gate.policies.loading import load_policy, load_tenants
from gate.policies.own_categories import MIN_EXAMPLES, THRESHOLD
from gate.policies.retuning import refusing_tasks
from gate.policies.schema import VERSION, Policy

_SHOWN = 5

app = typer.Typer(help="Validate and inspect policies.", no_args_is_help=True)

Source = Annotated[
    str, typer.Argument(envvar="GATE_POLICY", help="A shipped policy's name, or a YAML file.")
]


@app.command()
def check(
    policy: Source = "default", cache_dir: CacheDir = None, models_dir: ModelsDir = None
) -> None:
    """Validate a policy and its tenants', and say how well their examples separate."""
    root, models = load_policy(policy), None
    named = {f"The policy of tenant {name}": each for name, each in load_tenants(root).items()}
    for name, each in {policy: root, **named}.items():
        typer.echo(f"{name} is valid (fingerprint {each.fingerprint})")
        if each.examples and (name == policy or each is not root):
            models = models or Models(Store.at(cache_dir, models_dir, Runtime.choose()), {})
            fitter = models.for_policy(each.heads, {}).fitter()
            for category in each.examples:
                _show_separation(each, category, fitter)


@app.command()
def show(policy: Source = "default") -> None:
    """Print a policy with all that it inherits, as a policy file that stands alone."""
    loaded = load_policy(policy)
    content = {"version": VERSION, "extends": None, "on_error": loaded.on_error}
    content |= loaded.model_dump(mode="json", exclude_unset=True)
    typer.echo(yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100), nl=False)


def _show_separation(policy: Policy, category: str, fitter: Fitter) -> None:
    examples = policy.examples[category]
    level = min(refusing_tasks(policy, category).values(), default=THRESHOLD)
    refuse, answer = (
        sorted(zip(scores.tolist(), texts, strict=True))
        for scores, texts in zip(fitter.held_out_scores(examples), examples, strict=True)
    )
    missed = [each for each in refuse if each[0] < level]
    refused = [each for each in reversed(answer) if each[0] >= level]
    typer.echo(
        f"  {category}: with each example left out of the fit, a threshold of {level} refuses "
        f"{len(refuse) - len(missed)} of {len(refuse)} to refuse, and {len(refused)} of "
        f"{len(answer)} to answer."
    )
    for outcome, wrong in (("missed", missed), ("refused", refused)):
        for score, text in wrong[:_SHOWN]:
            typer.echo(f"    {outcome} at {score:.2f}: {text!r}")
    if len(answer) < MIN_EXAMPLES:
        typer.echo(f"    Give {MIN_EXAMPLES} near misses under answer, or it will refuse too much.")
    elif missed or refused:
        typer.echo("    Add more examples like these.")
