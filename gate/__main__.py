"""The `gate` command. The one module that may import from the packages above this one."""

import sys
import traceback
from typing import Annotated

import typer

import gate
from gate.calibration import commands as calibration
from gate.calibration.audits.command import audit
from gate.calibration.evaluation.command import evaluate
from gate.calibration.evaluation.retraining import prompts
from gate.classifiers import commands as models
from gate.classifiers.arrays import use_one_blas_thread
from gate.classifiers.errors import ClassifierError
from gate.classifiers.training import commands as training
from gate.commands import check
from gate.log import commands as log
from gate.policies import commands as policy
from gate.policies.errors import InvalidPolicyError
from gate.server.commands import serve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve)
app.command()(check)
app.command()(audit)
app.command("eval")(evaluate)
app.add_typer(calibration.app, name="calibrate")
app.add_typer(train := training.make_app(), name="train")
train.command()(prompts)
app.add_typer(log.app, name="log")
app.add_typer(models.app, name="models")
app.add_typer(policy.app, name="policy")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(gate.__version__)
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Declines what an image cannot show, in front of vision models."""


def main() -> None:
    use_one_blas_thread()
    try:
        app(prog_name="gate")
    except (gate.GateError, ClassifierError, InvalidPolicyError) as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(2)
    except Exception:
        # Python would exit with 1, which `gate check` keeps for "refused".
        traceback.print_exc()
        sys.exit(2)


if __name__ == "__main__":
    main()
