"""A run as Markdown tables, and as a plot."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from bench.latency.contenders import DIRECT, GATE, LITELLM, NGINX, PYTORCH
from bench.latency.results import Run, targets
from bench.stages import timing
from bench.tables import number, table, target_table

_COLOURS = {DIRECT: "#b8bec8", NGINX: "#6b7280", LITELLM: "#d9590c", PYTORCH: "#8a4fbf"}
_COLOURS[GATE] = "#2456c4"


def title(run: Run) -> str:
    return f"{run.hardware}; device {run.device}, back end {run.backend}"


def markdown(run: Run) -> Iterator[str]:
    yield f"{title(run)}\n"
    yield from (f"{name} is missing: {cause}.\n" for name, cause in run.missing.items())
    yield from target_table(targets(run))
    first = {result.scenario: result for result in reversed(run.results)}
    yield from table(
        ("Request", "Through", "p50, ms", "p95", "p99", "Requests a second", "n"),
        (
            (
                each.scenario if first[each.scenario] is each else "",
                each.contender,
                *map(number, (each.p50, each.p95, each.p99, each.per_second)),
                f"{each.requests:,}" + (f", and {each.errors:,} errors" if each.errors else ""),
            )
            for each in run.results
        ),
    )
    columns = (run.warm_megabytes, run.final_megabytes)
    yield from table(
        ("Process", "Resident MB, warm", "After the run"),
        ((name, *(number(column[name]) for column in columns)) for name in run.final_megabytes),
    )
    yield from timing.markdown(run.models, run.device)


def plot(run: Run, path: Path) -> None:
    """Each request's p50, with a line to its p99."""
    points = [(r.scenario, r.contender, r.p50, r.p99) for r in run.results]
    rows = list(dict.fromkeys(point[0] for point in points))
    figure = Figure(figsize=(10, 1.4 + 0.42 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for order, (name, colour) in enumerate(_COLOURS.items()):
        if own := [point for point in points if point[1] == name]:
            places = [rows.index(point[0]) + 0.15 * (order - 2) for point in own]
            medians, tails = ([point[column] for point in own] for column in (2, 3))
            axes.hlines(places, medians, tails, colour, linewidth=1.2)
            axes.plot(medians, places, "o", color=colour, markersize=5, label=name)
    axes.set(xscale="log", xlabel="milliseconds: p50, and a line to p99")
    axes.set_yticks(range(len(rows)), rows)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="x", color="#e3e6ea")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(frameon=False, loc="outside lower center", ncols=len(_COLOURS))
    figure.suptitle(title(run), fontsize=10)
    figure.savefig(path, dpi=110)
