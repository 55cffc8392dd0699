"""A run as Markdown tables, and as a plot."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH
from bench.latency.results import Run, targets

_COLOURS = {DIRECT: "#b8bec8", NGINX: "#6b7280", LITELLM: "#d9590c", PYTORCH: "#8a4fbf"}
_COLOURS[GATE] = "#2456c4"


def title(run: Run) -> str:
    marked = "; RANDOM WEIGHTS" if run.random_weights else ""
    return f"{run.hardware}; device {run.device}, back end {run.backend}{marked}"


def markdown(run: Run) -> Iterator[str]:
    yield f"{title(run)}\n"
    yield from (f"{name} is missing: {cause}.\n" for name, cause in run.missing.items())
    yield from _table(
        ("Measure", "Value", "Target", ""),
        (
            (t.measure, _number(t.value), f"{'≥' if t.is_a_floor else '≤'} {t.bound:,g}", met)
            for t in targets(run)
            for met in ["met" if t.is_met else "" if math.isnan(t.value) else "**missed**"]
        ),
    )
    first = {result.scenario: result for result in reversed(run.results)}
    yield from _table(
        ("Request", "Through", "p50, ms", "p95", "p99", "A second", "n"),
        (
            (
                each.scenario if first[each.scenario] is each else "",
                each.contender,
                *map(_number, (each.p50, each.p95, each.p99, each.per_second)),
                f"{each.requests:,}" + (f", and {each.errors:,} errors" if each.errors else ""),
            )
            for each in run.results
        ),
    )
    columns = (run.warm_megabytes, run.final_megabytes)
    yield from _table(
        ("Process", "Resident MB, warm", "After the run"),
        ((name, *(_number(column[name]) for column in columns)) for name in run.final_megabytes),
    )
    times = {(each.stage, each.batch): each.milliseconds for each in run.models}
    stages, batches = dict.fromkeys(s for s, _ in times), dict.fromkeys(b for _, b in times)
    yield from _table(
        ("Stage, ms for the batch", *(f"Batch {batch}" for batch in batches)),
        ((stage, *(_number(times[stage, batch]) for batch in batches)) for stage in stages),
    )
    yield from _table(
        ("Policy", "Ordinary chat that waits for an image pass"),
        ((f"`{name}`", f"{share:.1%}") for name, share in run.need_pixels.items()),
    )


def plot(run: Run, path: Path) -> None:
    """Each request's p50 with a line to its p99 or, without requests, the stages at batch 1."""
    points = [(r.scenario, r.contender, r.p50, r.p99) for r in run.results] or [
        (t.stage, GATE, t.milliseconds, t.milliseconds) for t in run.models if t.batch == 1
    ]
    rows = list(dict.fromkeys(point[0] for point in points))
    figure = Figure(figsize=(10, 1.4 + 0.42 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for order, (name, colour) in enumerate(_COLOURS.items()):
        if own := [point for point in points if point[1] == name]:
            places = [rows.index(point[0]) + 0.15 * (order - 2) for point in own]
            medians, tails = ([point[column] for point in own] for column in (2, 3))
            axes.hlines(places, medians, tails, colour, linewidth=1.2)
            axes.plot(medians, places, "o", color=colour, markersize=5, label=name)
    axes.set(xscale="log", xlabel="milliseconds: p50, and a line to p99" if run.results else "ms")
    axes.set_yticks(range(len(rows)), rows)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="x", color="#e3e6ea")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper right")
    figure.suptitle(title(run), fontsize=10)
    figure.savefig(path, dpi=110)


def _number(value: float) -> str:
    if math.isnan(value):
        return "not measured"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    if body := list(rows):
        yield from (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
        yield ""
