"""`gate calibrate`. The statistics are imported late, so that other commands start quickly."""

from dataclasses import asdict, dataclass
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
from gate.log.archive import as_folder
from gate.log.feedback import label_names
from gate.policies.errors import InvalidPolicyError
from gate.policies.loading import PACKS, files_of, load_policy, load_tenants, source_of
from gate.policies.retuning import retuned_text
from gate.policies.schema import Policy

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


@dataclass(frozen=True)
class _Whose:
    """Whose rows are read, and under which policy."""

    tenant: str | None
    source: str | None  # None where the command line names no policy.
    policy: Policy
    labels: list[str]  # Those of every tenant, since one file of labels may cover several.

    @classmethod
    def of(cls, source: str | None, tenant: str | None) -> "_Whose":
        """A policy that lists no tenants is taken to be the tenant's own."""
        named = load_policy(source or "default")
        own = source_of(source, tenant) if source and named.tenants else source
        labels = label_names(named, *load_tenants(named).values())
        return cls(tenant, own, named if own == source else load_policy(str(own)), labels)


def _is_a_share(value: float) -> float:
    if not 1e-6 <= value <= 1 - 1e-6:
        raise typer.BadParameter("give a share between 0 and 1, such as 0.01 for 1%.")
    return value


LogDirs = Annotated[
    list[str],
    typer.Argument(metavar="LOG_DIR", envvar="GATE_LOG_DIR", help="Folders, files or archives."),
]
LabelFiles = Annotated[
    list[Path] | None, option("labels", "CSV or JSON Lines: id, label, source. Repeatable.")
]
PolicySource = Annotated[
    str | None, option("policy", "A policy's name or file. By default, the log's shipped policy.")
]
Tenant = Annotated[
    str | None, option("tenant", "Use this tenant's rows. By default, those with no tenant.")
]
LoggedModel = Annotated[
    bool, option("logged-model", "Use the rows of the log's latest model, not of the policy's.")
]

app = typer.Typer(cls=_WithADefault, help="Turn logs and labels into metrics and thresholds.")
app.command()(signal)


@app.command(_DEFAULT, epilog="See also: gate calibrate sample | drift | signal, with --help.")
def thresholds(
    context: typer.Context,
    log_dirs: LogDirs,
    labels: LabelFiles = None,
    policy: PolicySource = None,
    tenant: Tenant = None,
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

    files, whose = labels or [], _Whose.of(policy, tenant)
    logs = _open(context, log_dirs, files, whose)
    own, *inherited = files_of(whose.source or "default")
    read = [*files, *logs.files, *logs.feedback, *inherited]
    outputs.check_apart({"--out": out}, read)
    outputs.check_apart(
        {"--report": report, "--changes": changes}, [*read, own, *filter(None, [out])]
    )
    evidence = gather(logs, files, _heads(logs, whose, logged_model), by, whose.labels)
    if out and not policy and _fingerprint_of(out) in evidence.summary.policies:
        raise CalibrationError(f"--out: {out} made this log. To tune it, name it in --policy too.")
    source = whose.source or _pack_with(evidence.summary.latest_policy)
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
    context: typer.Context,
    log_dirs: LogDirs,
    out: Annotated[Path, option("out", "A new CSV file, with a column to fill in.")],
    size: Annotated[int, option("size", "How many requests.", min=1, max=100_000)] = 500,
    labels: LabelFiles = None,
    policy: PolicySource = None,
    tenant: Tenant = None,
    logged_model: LoggedModel = False,
) -> None:
    """Draw distinct requests at random, past those with a random label, to label in a sheet."""
    from gate.calibration.data.labels import read_labels
    from gate.calibration.data.sampling import draw_sheet

    if out.exists():
        raise CalibrationError(f"--out: {out} exists, and may hold labels. Name a new file.")
    outputs.check_writable(out, "--out")
    whose = _Whose.of(policy, tenant)
    logs = _open(context, log_dirs, labels or [], whose)
    done = read_labels(labels or [], logs.feedback, known=whose.labels)
    sheet, rows = draw_sheet(logs, done, _heads(logs, whose, logged_model), size)
    if not rows:
        raise CalibrationError("The log has no request from this model and tenant still to label.")
    outputs.write(out, sheet, encoding="utf-8-sig")  # Excel needs the mark to read UTF-8.
    typer.echo(f"Drew {len(rows):,} requests into {out}.")
    if all(row["prompt"] is None for row in rows):
        typer.echo("The log holds no prompts. Serve with --log-prompts to store them.", err=True)


@app.command()
def drift(
    context: typer.Context,
    old: Annotated[str, typer.Argument(help="A log's folder, file or archive.")],
    new: Annotated[str, typer.Argument(help="The log to compare with it.")],
    policy: Annotated[str, option("policy", "The policy whose thresholds count.")] = "default",
    tenant: Tenant = None,
    as_json: AsJson = False,
) -> None:
    """Say whose scores have shifted between two logs. It needs no labels."""
    from gate.calibration.metrics import drift as drifting
    from gate.calibration.reports import terminal

    whose = _Whose.of(policy, tenant)
    before, after = (_open(context, [place], [], whose) for place in (old, new))
    found = drifting.drift(before, after, whose.policy)
    if as_json:
        typer.echo(orjson.dumps(asdict(found)))
    else:
        terminal.show([drifting.table(found)], found.notes, drifting.headline(found))


def _open(context: typer.Context, places: list[str], labels: list[Path], whose: _Whose) -> "Logs":
    from gate.calibration.data.logs import Logs

    folders = [context.with_resource(as_folder(place)) for place in places]
    logs = Logs(folders, labels, tenant=whose.tenant, categories=whose.policy.category_names)
    if not logs.files:
        named = ", ".join(places)
        raise CalibrationError(f"No decision log (.jsonl or .jsonl.gz) is in {named}.")
    return logs


def _heads(logs: "Logs", whose: _Whose, logged_model: bool) -> dict[str, str]:
    from gate.calibration.data.log_summary import latest_heads

    policy = whose.policy
    return latest_heads(logs) if logged_model else fingerprints(policy.heads, policy.examples)


def _fingerprint_of(path: Path) -> str | None:
    try:
        return load_policy(path).fingerprint
    except InvalidPolicyError:
        return None


def _pack_with(fingerprint: str | None) -> str:
    return next((name for name in PACKS if load_policy(name).fingerprint == fingerprint), "default")
