"""A calibration as an HTML page."""

from collections.abc import Sequence

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gate.calibration.data.examples import Example
from gate.calibration.metrics.discrimination import Discrimination
from gate.calibration.reports import pages
from gate.calibration.reports.notes import headline
from gate.calibration.reports.pages import BLUE, GREEN, GREY, ORANGE
from gate.calibration.reports.tables import tables
from gate.calibration.thresholds.calibrate import Calibration
from gate.calibration.thresholds.guarantee import current_thresholds
from gate.log.feedback import ANSWER


def render(result: Calibration, notes: Sequence[str]) -> str:
    measured = result.whole.categories.items()
    return pages.render(
        "calibration.html",
        headline=headline(result.guarantee),
        holds=result.guarantee.holds,
        notes=notes,
        tables=tables(result),
        plots={name: _plots(result, name, found) for name, found in measured if found.roc},
        requests=result.evidence.summary.kinds["request"],
        heads=result.evidence.summary.heads,
    )


def _plots(result: Calibration, name: str, found: Discrimination) -> str:
    with rc_context(pages.STYLE):
        figure = Figure(figsize=(12, 3), layout="constrained")
        scores, roc, reliability, risk = figure.subplots(1, 4)
        examples = [e for e in result.evidence.examples if e.is_random or found.labels == "all"]
        _scores(scores, examples, name)
        now, new = current_thresholds(result.policy), result.guarantee.thresholds
        for label, thresholds, line in (("now", now, ":"), ("new", new, "--")):
            if name in thresholds:
                scores.axvline(thresholds[name], color="black", linestyle=line, label=label)
        scores.legend(frameon=False)
        _curve(roc, found.roc or [], "ROC", "false_refusal_rate", "recall")
        roc.set_xscale("symlog", linthresh=0.01)
        roc.set_xticks([0, 0.01, 0.1, 1], ["0", "1%", "10%", "100%"])
        roc.set_xlim(-0.001, 1)
        _reliability(reliability, found)
        _curve(risk, found.risk_coverage or [], "Risk and coverage", "coverage", "risk")
        return pages.embedded(figure)


def _scores(axes: Axes, examples: Sequence[Example], name: str) -> None:
    for label, legend, colour in ((ANSWER, "answer", BLUE), (name, "refuse", ORANGE)):
        values = [e.row.scores[name] for e in examples if e.label == label and name in e.row.scores]
        axes.hist(values, 25, range=(0, 1), color=colour, alpha=0.65, label=legend, log=True)
    axes.set(title="Scores", xlabel="score", ylabel="requests")


def _curve(axes: Axes, points: Sequence[dict[str, float]], title: str, x: str, y: str) -> None:
    axes.plot([point[x] for point in points], [point[y] for point in points], color=BLUE)
    axes.set(title=title, xlabel=x.replace("_", " "), ylabel=y)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))


def _reliability(axes: Axes, found: Discrimination) -> None:
    axes.plot((0, 1), (0, 1), color=GREY, linewidth=0.8)
    methods = (found.calibration or {}).items()
    for (method, measured), colour in zip(methods, (BLUE, ORANGE, GREEN), strict=True):
        if measured:
            x, y = ([each[key] for each in measured.bins] for key in ("score", "observed"))
            axes.plot(x, y, marker="o", markersize=3, linewidth=1, color=colour, label=method)
    axes.set(title="Reliability", xlabel="score", ylabel="share that should be refused")
    axes.legend(frameon=False)
