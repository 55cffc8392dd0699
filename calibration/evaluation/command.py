"""`gate eval`. The statistics are imported late, so that other commands start quickly."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import orjson
import typer

from gate import DecisionLog
from gate.calibration.errors import CalibrationError
from gate.calibration.evaluation.cases import REFUSE, read_cases
from gate.calibration.options import AsJson, option
from gate.calibration.reports import outputs
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.file import kind_of
from gate.classifiers.runtime.backends import Runtime
from gate.log.feedback import FeedbackLog, Label, label_names
from gate.options import (
    BackendOption,
    CacheDir,
    DeviceOption,
    ModelsDir,
    PolicyOption,
    TenantOption,
    offline_gate,
)
from gate.policies.loading import load_policy, source_of
from gate.policies.schema import Policy


def evaluate(
    table: Annotated[
        Path, typer.Argument(help="CSV or JSON Lines: prompt, label, and image, system, task.")
    ],
    policy: PolicyOption = "default",
    against: Annotated[str | None, option("against", "A policy to compare with.")] = None,
    head: Annotated[
        list[Path] | None, option("head", "A head's file, to try in --policy. Repeatable.")
    ] = None,
    tenant: TenantOption = None,
    min_recall: Annotated[
        float | None, option("min-recall", "Exit with 1 under this share.", min=0, max=1)
    ] = None,
    max_false_refusal: Annotated[
        float | None, option("max-false-refusal", "Exit with 1 over this share.", min=0, max=1)
    ] = None,
    max_broken: Annotated[
        int | None, option("max-broken", "Exit with 1 if --against alone gets more right.", min=0)
    ] = None,
    report: Annotated[
        Path | None, option("report", "Write an HTML page with the pictures.")
    ] = None,
    labelled_log: Annotated[
        Path | None, option("labelled-log", "Write a log with labels here, for gate calibrate.")
    ] = None,
    as_json: AsJson = False,
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Measure a policy on a labelled table. Exits with 1 past a bound, and 2 on an error."""
    from gate.calibration.evaluation import report as reports
    from gate.calibration.evaluation.results import Bounds, Evaluation, Run

    if max_broken is not None and not against:
        raise CalibrationError("--max-broken needs --against.")
    own = with_heads(load_policy(source_of(policy, tenant)), head or ())
    others = [_baseline(against, tenant)] if against else []
    cases = read_cases(table, label_names(own, *others))
    (bounds := Bounds(min_recall, max_false_refusal, max_broken)).check_usable(cases)
    outputs.check_apart({"--report": report}, [table, Path(policy), Path(against or "")])
    if labelled_log:
        outputs.check_new_log(labelled_log)

    store = Store.at(cache_dir, models_dir, Runtime.choose(device, backend))
    name = " + ".join([policy, *(path.name for path in head or ())])
    with offline_gate(own, store, _open_log(labelled_log)) as gate:
        run = Run.of(name, gate, cases)
        compared = [Run.of(str(against), offline_gate(each, gate), cases) for each in others]
    if labelled_log:
        labels = FeedbackLog(labelled_log)
        for each in run.trials:
            label = "custom" if each.case.label == REFUSE else each.case.label
            labels.add(Label(each.decision.id, label, "random"))

    breaches = bounds.breaches(found := Evaluation(run, *compared))
    if report:
        outputs.write(report, reports.page(found, breaches))
    if as_json:
        typer.echo(orjson.dumps(found.to_dict() | {"breaches": breaches}))
    else:
        reports.show(found, breaches)
    raise typer.Exit(bool(breaches))


def with_heads(policy: Policy, files: Sequence[Path]) -> Policy:
    return policy.model_copy(update={"heads": policy.heads | {kind_of(f): f for f in files}})


def _baseline(source: str, tenant: str | None) -> Policy:
    """A file that does not list the tenant is its policy as a whole."""
    policy = load_policy(source)
    return load_policy(source_of(source, tenant)) if policy.tenants.get(tenant or "") else policy


def _open_log(folder: Path | None) -> DecisionLog | None:
    if folder is None:
        return None
    log = DecisionLog(folder, sample=1, prompts=True, thumbnails=True)
    log.sheds_work = False
    return log
