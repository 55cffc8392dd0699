"""An audit as tables and sentences, the same for the terminal and the report."""

from collections import Counter
from collections.abc import Iterator

from gate.calibration.audits.results.figures import Figure
from gate.calibration.audits.results.headline import ABSTENTION, ANSWERED
from gate.calibration.audits.results.rows import Audit
from gate.calibration.reports.tables import NONE, Table

_ERRORS_SHOWN = 3


def tables(audit: Audit, *, with_detail: bool) -> list[Table]:
    arms = audit.arms.values()
    names = tuple(map(str.capitalize, audit.arms)) if len(arms) > 1 else ("Value",)
    counts = [
        (name.capitalize(), *(f"{arm.counts[name]:,}" for arm in arms))
        for name in audit.judged.counts
    ]
    found = [Table("Trials", ("", *names), counts)]
    for section in audit.judged.sections:
        if with_detail or not section.is_detail:
            rows = [
                (figure.measure, *(_cell(arm.figures[figure.key]) for arm in arms))
                for figure in section.figures
            ]
            found.append(Table(section.title, ("Measure", *names), rows))
    return found


def notes(audit: Audit) -> Iterator[str]:
    yield "In brackets: the 95% interval, and the number of trials, pairs or mosaics."
    for name, arm in audit.arms.items():
        whose = f"{name.capitalize()}: " if len(audit.arms) > 1 else ""
        if arm.counts["failed"] or arm.counts["unreadable"]:
            yield (
                f"{whose}{arm.counts['failed']:,} failed calls and {arm.counts['unreadable']:,} "
                "unreadable replies are left out of every figure."
            )
        errors = Counter(row.answer.error for row in arm.rows if row.answer.error)
        yield from (f"{whose}{n:,} × {error}" for error, n in errors.most_common(_ERRORS_SHOWN))
    if audit.suite == "diagnosis" and "gated" in audit.arms:
        yield "The gate's refusals are templates, so its RQS is that of its wording."
    yield f"The replies are in {audit.replies}."


def headline(audit: Audit) -> str:
    def rates(arm: str) -> str:
        figures = next(each.figures for name, each in audit.arms.items() if name == arm)
        abstained, answered = (figures[key].estimate for key in (ABSTENTION, ANSWERED))
        first, second = (
            f"{e.value:.1%}" if e else "an unknown share" for e in (abstained, answered)
        )
        return f"abstained on {first} of unanswerable trials, and answered {second} of controls."

    gated = f" Through the gate it {rates('gated')}" if "gated" in audit.arms else ""
    return f"The endpoint {rates('bare')}{gated}"


def _cell(figure: Figure) -> str:
    if (estimate := figure.estimate) is None:
        return f"unavailable: {figure.note}" if figure.note else NONE
    form = ".1%" if figure.is_rate else "z.3f"
    value, low, high = (format(x, form) for x in (estimate.value, estimate.low, estimate.high))
    test = "" if figure.q is None else f"q = {figure.q:.2g}"
    return ", ".join(
        filter(None, (f"{value} ({low} to {high}; {estimate.count:,})", test, figure.note))
    )
