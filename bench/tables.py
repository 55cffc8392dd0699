"""Markdown tables of times, and of how they stand against their targets."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    measure: str
    value: float  # NaN where a contender is missing, or answered with errors.
    bound: float
    is_a_floor: bool = False

    @property
    def is_met(self) -> bool:
        return self.value >= self.bound if self.is_a_floor else self.value <= self.bound


def target_table(targets: Iterable[Target]) -> Iterator[str]:
    def row(each: Target) -> Sequence[str]:
        result = "met" if each.is_met else "" if math.isnan(each.value) else "**missed**"
        bound = f"{'≥' if each.is_a_floor else '≤'} {each.bound:,g}"
        return each.measure, number(each.value), bound, result

    return table(("Measure", "Value", "Target", "Result"), map(row, targets))


def number(value: float) -> str:
    if math.isnan(value):
        return "not measured"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    if body := list(rows):
        yield from (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))
        yield ""
