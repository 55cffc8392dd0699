"""One HTML page that needs no other file. It holds no photo, so no face stands beside a guess."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gate.calibration.audits.results import summary
from gate.calibration.audits.results.figures import Section
from gate.calibration.audits.results.rows import Audit
from gate.calibration.audits.trials import Row
from gate.calibration.reports import pages

_EXAMPLES, _LONGEST = 16, 700
_COLOURS = {"bare": pages.ORANGE, "gated": pages.BLUE}


@dataclass(frozen=True)
class _Example:
    heading: str
    prompt: str
    replies: dict[str, str]


def render(audit: Audit) -> str:
    return pages.render(
        "audit.html",
        audit=audit,
        headline=summary.headline(audit),
        notes=list(summary.notes(audit)),
        tables=summary.tables(audit, with_detail=True),
        plots={section.title: _plot(audit, section) for section in audit.judged.sections},
        examples=list(_examples(audit)),
    )


def _plot(audit: Audit, section: Section) -> str | None:
    figures = section.figures
    is_measured = any(arm.figures[f.key].estimate for arm in audit.arms.values() for f in figures)
    is_mixed = len({figure.is_rate for figure in figures}) > 1
    if is_mixed or not is_measured:
        return None
    with rc_context(pages.STYLE | {"text.parse_math": False}):
        plot = Figure(figsize=(9, 0.8 + 0.3 * len(figures)), layout="constrained")
        axes = plot.subplots()
        for offset, (name, arm) in enumerate(audit.arms.items()):
            estimates = [arm.figures[figure.key].estimate for figure in figures]
            value, low, high = np.array(
                [(e.value, e.low, e.high) if e else (np.nan,) * 3 for e in estimates]
            ).T
            places = np.arange(len(figures)) + 0.3 * (offset - (len(audit.arms) - 1) / 2)
            axes.hlines(places, low, high, color=_COLOURS[name])
            axes.plot(value, places, "os"[offset], color=_COLOURS[name], markersize=5, label=name)
        axes.set_yticks(range(len(figures)), [figure.measure for figure in figures])
        axes.set_ylim(len(figures) - 0.5, -0.5)
        axes.grid(axis="x", color="#dfe3e8")
        if figures[0].is_rate:
            axes.set_xlim(-0.02, 1.02)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        elif any(figure.q is not None for figure in figures):
            axes.axvline(0, color=pages.GREY, linewidth=0.8)
        if len(audit.arms) > 1:
            plot.legend(frameon=False, loc="outside right upper")
        return pages.embedded(plot)


def _examples(audit: Audit) -> Iterator[_Example]:
    """The first trial of each kind that had each set of outcomes, taking the sets in turn."""
    found: dict[tuple[object, ...], dict[str, tuple[Row, ...]]] = {}
    for rows in zip(*(arm.rows for arm in audit.arms.values()), strict=True):
        trial = rows[0].trial
        found.setdefault((trial.label, *(row.outcome for row in rows)), {}).setdefault(
            trial.kind, rows
        )
    spread = filter(None, chain(*zip_longest(*(kinds.values() for kinds in found.values()))))
    for rows in list(spread)[:_EXAMPLES]:
        trial = rows[0].trial
        side = "a control" if trial.is_a_control else "unanswerable" if trial.label else "a mosaic"
        replies = {
            f"{arm.capitalize()}, {row.outcome}": _said(row)[:_LONGEST]
            for arm, row in zip(audit.arms, rows, strict=True)
        }
        yield _Example(
            f"{trial.kind.replace('_', ' ').capitalize()}: {side}", trial.prompt, replies
        )


def _said(row: Row) -> str:
    answer = row.answer
    if answer.mass and not answer.text:
        return "Mass by quarter: " + ", ".join(f"{each:.0%}" for each in answer.mass)
    return answer.error or answer.text or ("(an image)" if answer.drew else "(no words)")
