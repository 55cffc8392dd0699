"""`gate calibrate`. The statistics are imported late, so that other commands start quickly."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer
from typer.core import TyperGroup

from gate.calibration.errors import CalibrationError
from gate.calibration.options import AsJson, option
from gate.calibration.reports import outputs
from gate.calibration.transcripts.command import signal
from gate.classifiers.heads.registry import fingerprints
from gate.policies.errors import InvalidPolicyError
from gate.policies.loading import PACKS, files_of, load_policy
from gate.policies.retuning import retuned_text

if TYPE_CHECKING:
    from gate.calibration.data.logs import Logs

_DEFAULT = "thresholds"


class _WithADefault(TyperGroup):
    """`gate calibrate LOG_DIR` has no command's name in it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = args and args[0] != _DEFAULT and args[0] in self.commands
        return super().parse_args(ctx, args if is_named else [_DEFAULT, *args])

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        return "" if name == _DEFAULT else name, command, rest


def _is_a_share(value: float) -> float:
    if not 1e-6 <= value <= 1 - 1e-6:
        raise typer.BadParameter("give a share between 0 and 1, such as 0.01 for 1%.")
    return value


LogDirs = Annotated[
    list[Path],
    typer.Argument(metavar="LOG_DIR", envvar="GATE_LOG_DIR", help="Log folders, or files."),
]
LabelFiles = Annotated[
    list[Path] | None, option("labels", "CSV or JSON Lines: id, label, source. Repeatable.")
]
PolicySource = Annotated[
    str | None, option("policy", "A policy's name or file. By default, the log's shipped policy.")
]
LoggedModel = Annotated[
    bool, option("logged-model", "Use the rows of the log's latest model, not of the policy's.")
]

app = typer.Typer(cls=_WithADefault, help="Turn logs and labels into metrics and thresholds.")
app.command()(signal)


@app.command(_DEFAULT, epilog="See also: gate calibrate sample | drift | signal, with --help.")
def thresholds(
    log_dirs: LogDirs,
    labels: LabelFiles = None,
    policy: PolicySource = None,
    max_false_refusal: Annotated[
        float,
        option("max-false-refusal", "The bound, for the gate as a whole.", callback=_is_a_share),
    ] = 0.01,
    confidence: Annotated[
        float, option("confidence", "How surely it holds.", callback=_is_a_share)
    ] = 0.95,
    by: Annotated[str, option("by", "Slice by a field of the log or of the labels.")] = "",
    out: Annotated[Path | None, option("out", "Write the policy here.")] = None,
    report: Annotated[Path | None, option("report", "Write an HTML page with plots.")] = None,
    changes: Annotated[
        Path | None, option("changes", "Write every decision that would change, as CSV.")
    ] = None,
    logged_model: LoggedModel = False,
    as_json: AsJson = False,
) -> None:
    """Measure each category on labelled decisions, and choose thresholds with a guarantee."""
    from gate.calibration.reports import notes, tables, terminal
    from gate.calibration.thresholds.calibrate import calibrate, gather

    files = labels or []
    logs = _open(log_dirs, files)
    own, *inherited = files_of(policy or "default")
    read = [*files, *logs.files, *logs.feedback, *inherited]
    _check_outputs({"--out": out}, read)
    _check_outputs({"--report": report, "--changes": changes}, [*read, own, *filter(None, [out])])
    evidence = gather(logs, files, _heads(logs, policy, logged_model), by)
    if out and not policy and _fingerprint_of(out) in evidence.summary.policies:
        raise CalibrationError(f"--out: {out} made this log. To tune it, name it in --policy too.")
    source = policy or _pack_with(evidence.summary.latest_policy)
    loaded = load_policy(source)
    result = calibrate(evidence, loaded, max_false_refusal, confidence, changes)

    bound, headline = result.guarantee, notes.headline(result.guarantee)
    said = notes.notes(evidence, loaded, bound, result.whole.categories)
    if report:
        from gate.calibration.reports.page import render

        outputs.write(report, render(result, said))
    if out and bound.holds:
        heads = evidence.summary.heads
        text = retuned_text(
            source, loaded, bound.thresholds, heads=heads, note=headline, folder=out.parent
        )
        outputs.write(out, text, backup=True)
    if as_json:
        typer.echo(orjson.dumps(result.to_dict() | {"message": headline, "notes": said}))
    else:
        terminal.show(tables.tables(result), said, headline)
    if not bound.holds and (unwritten := [str(path) for path in (out, changes) if path]):
        typer.echo(f"Not written: {', '.join(unwritten)}.", err=True)
        raise typer.Exit(1)
    if out:
        typer.echo(f"Wrote {out}. Serve it with --policy.", err=True)


@app.command()
def sample(
    log_dirs: LogDirs,
    out: Annotated[Path, option("out", "A new CSV file, with a column to fill in.")],
    size: Annotated[int, option("size", "How many requests.", min=1, max=100_000)] = 500,
    labels: LabelFiles = None,
    policy: PolicySource = None,
    logged_model: LoggedModel = False,
) -> None:
    """Draw distinct requests at random, past those with a random label, to label in a sheet."""
    from gate.calibration.data.labels import read_labels
    from gate.calibration.data.sampling import draw_sheet

    if out.exists():
        raise CalibrationError(f"--out: {out} exists, and may hold labels. Name a new file.")
    outputs.check_writable(out, "--out")
    logs = _open(log_dirs, labels or [])
    done = read_labels(labels or [], logs.feedback)
    sheet, rows = draw_sheet(logs, done, _heads(logs, policy, logged_model), size)
    if not rows:
        raise CalibrationError("The log has no request from this model that is still to label.")
    outputs.write(out, sheet, encoding="utf-8-sig")  # Excel needs the mark to read UTF-8.
    typer.echo(f"Drew {len(rows):,} requests into {out}.")
    if all(row["prompt"] is None for row in rows):
        typer.echo("The log holds no prompts. Serve with --log-prompts to store them.", err=True)


@app.command()
def drift(
    old: Annotated[Path, typer.Argument(help="A log folder, or a file.")],
    new: Annotated[Path, typer.Argument(help="The log to compare with it.")],
    policy: Annotated[str, option("policy", "The policy whose thresholds count.")] = "default",
    as_json: AsJson = False,
) -> None:
    """Say whose scores have shifted between two logs. It needs no labels."""
    from gate.calibration.metrics import drift as drifting
    from gate.calibration.reports import terminal

    found = drifting.drift(_open([old], []), _open([new], []), load_policy(policy))
    if as_json:
        typer.echo(orjson.dumps(asdict(found)))
    else:
        terminal.show([drifting.table(found)], found.notes, drifting.headline(found))


def _open(places: list[Path], labels: list[Path]) -> "Logs":
    from gate.calibration.data.logs import Logs

    logs = Logs(places, ignoring=labels)
    if not logs.files:
        named = ", ".join(map(str, places))
        raise CalibrationError(f"No decision log (.jsonl or .jsonl.gz) is in {named}.")
    return logs


def _check_outputs(paths: dict[str, Path | None], read: list[Path]) -> None:
    taken = {path.resolve() for path in read}
    for name, path in paths.items():
        if path:
            outputs.check_writable(path, name)
            if path.resolve() in taken:
                raise CalibrationError(f"{name}: {path} is already in use here. Name another.")
            taken.add(path.resolve())


def _heads(logs: "Logs", policy: str | None, logged_model: bool) -> dict[str, str]:
    from gate.calibration.data.log_summary import latest_heads

    return (
        latest_heads(logs) if logged_model else fingerprints(load_policy(policy or "default").heads)
    )


def _fingerprint_of(path: Path) -> str | None:
    try:
        return load_policy(path).fingerprint
    except InvalidPolicyError:
        return None


def _pack_with(fingerprint: str | None) -> str:
    return next((name for name in PACKS if load_policy(name).fingerprint == fingerprint), "default")
