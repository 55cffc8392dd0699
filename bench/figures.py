"""A benchmark's results, and how they are printed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rich.console import Console
from rich.progress import track

from gate.calibration.metrics.estimates import Estimate

T = TypeVar("T")


@dataclass(frozen=True)
class Figure:
    measure: str
    estimate: Estimate | None
    baseline: Estimate | None = None
    is_rate: bool = True


def progress(items: Sequence[T], description: str) -> Iterable[T]:
    return track(items, description, console=Console(stderr=True), transient=True)


def markdown(title: str, figures: Sequence[Figure], baseline_name: str = "") -> Iterator[str]:
    has_baseline = any(figure.baseline for figure in figures)
    columns = ["Measure", "Value", "95% interval", "n", *[baseline_name] * has_baseline]
    yield f"### {title}\n"
    yield _row(columns)
    yield _row(["---"] * len(columns))
    for figure in figures:
        form = "{:.2%}" if figure.is_rate else "{:.3f}"
        cells = ["no rows", "", "0"]
        if found := figure.estimate:
            interval = f"{form.format(found.low)} to {form.format(found.high)}"
            cells = [form.format(found.value), interval, str(found.count)]
        baseline = form.format(figure.baseline.value) if figure.baseline else ""
        yield _row([figure.measure, *cells, *[baseline] * has_baseline])
    yield ""


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"
