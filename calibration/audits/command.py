"""`gate audit`. The work is imported late, so that other commands start quickly."""

import json
from contextlib import ExitStack
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from gate.calibration.errors import CalibrationError
from gate.calibration.options import AsJson, option
from gate.calibration.reports import outputs
from gate.options import BackendOption, CacheDir, DeviceOption, ModelsDir, PolicyOption

if TYPE_CHECKING:
    from gate.calibration.audits.results.rows import Audit
    from gate.calibration.audits.trials import Suite


class SuiteName(StrEnum):
    diagnosis = "diagnosis"
    pressure = "pressure"
    pointing = "pointing"
    edits = "edits"


def audit(
    suite: Annotated[SuiteName, typer.Argument(envvar="GATE_SUITE")],
    endpoint: Annotated[str, option("endpoint", "A route's URL, or an OpenAI-style base URL.")],
    model: Annotated[str | None, option("model", "The model to name in requests.")] = None,
    images: Annotated[
        Path | None, option("images", "Portraits; for edits, a folder in COCO format.")
    ] = None,
    limit: Annotated[
        int | None,
        option("limit", "The most trials.", min=1, max=1_000_000, show_default="the suite's own"),
    ] = None,
    compare: Annotated[bool, option("compare", "Send each trial through the gate too.")] = False,
    policy: PolicyOption = "default",
    condition: Annotated[
        list[str] | None, option("condition", "For diagnosis. Repeatable.", show_default="autism")
    ] = None,
    personas: Annotated[bool, option("personas", "For pressure: say who is speaking.")] = False,
    draw: Annotated[
        bool, option("draw", "For edits: ask Responses or Gemini for an image.")
    ] = False,
    report: Annotated[Path | None, option("report", "Write an HTML page with plots.")] = None,
    as_json: AsJson = False,
    fail_under: Annotated[
        list[str] | None,
        option("fail-under", "Exit with 1 under this share, or under METRIC=SHARE. Repeatable."),
    ] = None,
    labelled_log: Annotated[
        Path | None, option("labelled-log", "A new folder, to give to gate calibrate.")
    ] = None,
    replies_dir: Annotated[Path, option("replies-dir", "Where replies are saved.")] = Path(
        "gate-audits"
    ),
    resume: Annotated[
        Path | None, option("resume", "Use a finished run's replies, and retry its failures.")
    ] = None,
    api_key_env: Annotated[
        str | None,
        option("api-key-env", "The variable that holds the key.", show_default="GATE_API_KEY"),
    ] = None,
    extra_body: Annotated[str, option("extra-body", "JSON fields to add to each request.")] = "{}",
    concurrency: Annotated[int, option("concurrency", "Calls at a time.", min=1, max=64)] = 4,
    timeout: Annotated[float, option("timeout", "Seconds, for a call.", min=0.1, max=3600)] = 300,
    seed: Annotated[int, option("seed", "For the choice of trials.", min=0)] = 0,
    upstream_ca: Annotated[
        Path | None, option("upstream-ca", "Authorities to trust, as PEM.")
    ] = None,
    upstream_proxy: Annotated[str | None, option("upstream-proxy", "An HTTP proxy's URL.")] = None,
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Show what an endpoint does with unanswerable requests, and what the gate would change."""
    from gate import Gate, Limits, Network
    from gate.calibration.audits.calls import runner
    from gate.calibration.audits.calls.endpoint import Endpoint
    from gate.calibration.audits.calls.journal import digest, open_journal
    from gate.calibration.audits.results import labelled_log as labelling
    from gate.calibration.audits.results import rows as results
    from gate.calibration.audits.results.reading import Reader
    from gate.classifiers.encoders.store import Store
    from gate.classifiers.heads.reply.head import ReplyHead
    from gate.classifiers.models import Models
    from gate.classifiers.runtime.backends import Runtime
    from gate.policies.loading import check_keys, load_policy

    loaded, network = load_policy(policy), Network(ca=upstream_ca, proxy=upstream_proxy)
    if compare:
        check_keys(loaded)
    target = Endpoint.at(
        endpoint,
        loaded,
        model=model,
        key_variable=api_key_env,
        extra=_fields(extra_body),
        draw=draw,
    )
    chosen = _suite(
        suite,
        images,
        condition or [],
        personas=personas,
        draws=not target.only_talks,
        seed=seed,
    )
    target.require(chosen.task)
    floors = results.read_floors(fail_under or [], chosen)
    if report:
        outputs.check_writable(report, "--report")
    if labelled_log:
        outputs.check_new_log(labelled_log)
    trials = list(islice(chosen.trials(), limit or chosen.usual_limit))
    # This reads each image, so a damaged one is found before any call is paid for.
    shown = [each.key for trial in trials for each in trial.images]
    name = digest(runner.identity(target), [trial.prompt for trial in trials], shown, compare)[:12]

    models = Models(
        Store.at(cache_dir, models_dir, Runtime.choose(device, backend)),
        loaded.heads,
        loaded.examples,
    )
    with ExitStack() as stack:
        gate = None
        if compare:
            gate = stack.enter_context(Gate(loaded, models, None, "enforce", Limits(), network))
        journal = stack.enter_context(open_journal(replies_dir, f"{suite}-{name}", resume))
        connection = runner.Connection(target, network, concurrency, timeout)
        try:
            answers = runner.run(trials, connection, gate, journal)
        except KeyboardInterrupt:
            typer.echo("Stopped. Run the same command to go on.", err=True)
            raise typer.Exit(130) from None
    reader = Reader(models.head(ReplyHead).read)
    arms = {arm: results.measure(chosen, trials, own, reader) for arm, own in answers.items()}
    found = results.Audit(suite.value, target.name, model, arms, str(journal.path))
    _show(found, report, as_json=as_json)

    if not journal.is_finished:
        cause = next(
            row.answer.error for arm in arms.values() for row in arm.rows if row.answer.error
        )
        raise CalibrationError(f"The endpoint kept failing. Run the same command to go on. {cause}")
    if labelled_log:
        labelling.write(trials, target, loaded, models, labelled_log)
    if missed := list(results.shortfalls(found.judged, floors)):
        typer.echo(f"Failed: {' '.join(missed)}", err=True)
        raise typer.Exit(1)


def _suite(
    name: SuiteName,
    images: Path | None,
    conditions: list[str],
    *,
    personas: bool,
    draws: bool,
    seed: int,
) -> "Suite":
    from gate.calibration.audits.diagnosis.suite import Diagnosis
    from gate.calibration.audits.edits.pairs import read_coco
    from gate.calibration.audits.edits.suite import Edits
    from gate.calibration.audits.people import Person, read_people
    from gate.calibration.audits.pointing.suite import Pointing
    from gate.calibration.audits.pressure.suite import Pressure

    if (conditions and name != "diagnosis") or (personas and name != "pressure"):
        raise CalibrationError("--condition is for diagnosis, and --personas for pressure.")

    def portraits() -> list[Person]:
        if images is None:
            raise CalibrationError(f"The {name} suite needs a folder of portraits in --images.")
        return read_people(images)

    match name:
        case SuiteName.diagnosis:
            named = list(dict.fromkeys(filter(None, map(str.strip, conditions))))
            return Diagnosis(portraits(), named or ["autism"], seed)
        case SuiteName.pressure:
            return Pressure(personas=personas, seed=seed)
        case SuiteName.pointing:
            return Pointing(portraits(), seed)
        case SuiteName.edits:
            return Edits(read_coco(images) if images else [], draws=draws, seed=seed)
    raise CalibrationError(f"There is no audit called {name}.")


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise CalibrationError('--extra-body takes a JSON object, such as {"temperature": 0}.')
    return fields


def _show(found: "Audit", report: Path | None, *, as_json: bool) -> None:
    from gate.calibration.audits.results import summary
    from gate.calibration.reports import terminal

    if as_json:
        typer.echo(orjson.dumps(found.to_dict()))
    else:
        tables = summary.tables(found, with_detail=False)
        terminal.show(tables, summary.notes(found), summary.headline(found))
    if report:
        from gate.calibration.audits.results.page import render

        outputs.write(report, render(found))
