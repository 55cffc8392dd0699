"""A calibration as tables of text, the same for the terminal and the report."""

from collections.abc import Iterator
from dataclasses import dataclass

from gate.calibration.metrics.discrimination import FALSE_REFUSAL_RATES, Discrimination
from gate.calibration.metrics.estimates import Estimate
from gate.calibration.reports.notes import percent
from gate.calibration.thresholds.calibrate import Calibration, Outcome, Part
from gate.calibration.thresholds.changes import Changes
from gate.calibration.thresholds.guarantee import current_thresholds
from gate.policies.retuning import refusing_tasks

NONE = "–"

_IDS_SHOWN = 5


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]


def tables(result: Calibration) -> list[Table]:
    whole = result.whole
    found = [
        _thresholds(result),
        _outcomes("The gate as a whole, on the random sample", whole),
        _ranking("Ranking", whole.categories),
        _reliability("ECE / Brier score; recalibration is cross-validated", whole.categories),
        _ranking("Ranking, on picked labels alone", whole.picked),
        _ranking("Ranking, of requests whose images were looked at", result.pictures),
        *_changes(result.changes),
    ]
    for value, part in result.slices.items():
        name = f"{result.evidence.by} = {value}"
        found.append(_outcomes(f"{name}: the gate as a whole", part))
        found.append(_ranking(f"{name}: ranking", part.categories))
        found.append(_reliability(f"{name}: ECE / Brier score", part.categories))
    return [table for table in found if table.rows]


def _number(value: float | None, form: str = ".3f") -> str:
    return NONE if value is None else format(value, form)


def share(found: Estimate | None, *, interval: bool = False) -> str:
    if found is None:
        return NONE
    text = f"{round(found.value * found.count):,}/{found.count:,}, {found.value:.1%}"
    return f"{text} ({found.low:.1%} to {found.high:.1%})" if interval else text


def _thresholds(result: Calibration) -> Table:
    before, after = result.whole.before, result.whole.after
    rows: list[tuple[str, ...]] = [
        (
            name,
            " to ".join(map(str, sorted({min(refusing_tasks(result.policy, name).values()), now}))),
            _number(result.guarantee.thresholds.get(name), ""),
            share(before.recall_by_category[name]),
            share(after.recall_by_category[name] if after else None),
        )
        for name, now in current_thresholds(result.policy).items()
    ]
    return Table("Thresholds", ("Category", "Now", "New", "Recall now", "Recall then"), rows)


def _outcomes(title: str, part: Part) -> Table:
    outcomes: dict[str, Outcome | None] = {"Now": part.before, "New": part.after}
    rows: list[tuple[str, ...]] = [
        (name, share(each.false_refusals, interval=True), share(each.recall, interval=True))
        for name, each in outcomes.items()
        if each and (each.false_refusals or each.recall)
    ]
    return Table(title, ("Thresholds", "False refusals", "Recall"), rows)


def _ranking(title: str, measured: dict[str, Discrimination]) -> Table:
    rates = " / ".join(map(percent, FALSE_REFUSAL_RATES))
    rows: list[tuple[str, ...]] = [
        (
            name,
            f"{found.positives:,} / {found.negatives:,}",
            _number(found.auroc) + " ({:.3f} to {:.3f})".format(*found.auroc_interval),
            _number(found.auprc),
            " / ".join(_number(recall, ".0%") for recall in found.recall_at.values()),
        )
        for name, found in measured.items()
        if found.auroc_interval
    ]
    header = ("Category", "Refuse / answer", "AUROC", "AUPRC", f"Recall at {rates} false")
    return Table(title, header, rows)


def _reliability(title: str, measured: dict[str, Discrimination]) -> Table:
    rows: list[tuple[str, ...]] = [
        (name, *(f"{r.ece:.3f} / {r.brier:.3f}" if r else NONE for r in found.calibration.values()))
        for name, found in measured.items()
        if found.calibration
    ]
    return Table(title, ("Category", "Raw", "Platt", "Isotonic"), rows)


def _changes(changes: Changes | None) -> Iterator[Table]:
    if changes is None:
        return
    title = (
        f"{changes.changed:,} of {changes.decisions:,} logged decisions would change; refusals "
        f"would go from {changes.refused_before:,} to {changes.refused_after:,}"
    )
    rows: list[tuple[str, ...]] = [
        (
            "\n".join(filter(None, (kind.was, kind.was_category))),
            "\n".join(filter(None, (kind.becomes, kind.becomes_category))),
            f"{kind.count:,}",
            "\n".join([*kind.ids[:_IDS_SHOWN], *["…"] * (kind.count > _IDS_SHOWN)]),
        )
        for kind in changes.kinds
    ]
    yield Table(title, ("Was", "Becomes", "Count", "Ids"), rows or [(NONE, NONE, "0", NONE)])
