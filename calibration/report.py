"""One HTML page that needs no other file, and runs no script."""

import base64
import io
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import jinja2
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from calibration.calibrate import Calibration
from calibration.discrimination import Discrimination
from calibration.examples import Example
from calibration.guarantee import current_thresholds
from calibration.notes import headline
from calibration.tables import tables
from gate.feedback import ANSWER
from policies.schema import Category

_BLUE, _ORANGE, _GREEN, _GREY = "#2563c9", "#d9590c", "#12805c", "#6b7280"


def render(result: Calibration, notes: Sequence[str]) -> str:
    template: jinja2.Template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    measured = result.whole.categories.items()
    return template.render(
        headline=headline(result.guarantee),
        holds=result.guarantee.holds,
        notes=notes,
        tables=tables(result),
        plots={name: _plots(result, name, found) for name, found in measured if found.roc},
        requests=result.evidence.survey.kinds["request"],
        heads=result.evidence.survey.heads,
        made=f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
    )


def _plots(result: Calibration, name: Category, found: Discrimination) -> str:
    with rc_context({"font.size": 9, "axes.spines.top": False, "axes.spines.right": False}):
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
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _scores(axes: Axes, examples: Sequence[Example], name: Category) -> None:
    for label, legend, colour in ((ANSWER, "answer", _BLUE), (name, "refuse", _ORANGE)):
        values = [e.row.scores[name] for e in examples if e.label == label and name in e.row.scores]
        axes.hist(values, 25, range=(0, 1), color=colour, alpha=0.65, label=legend, log=True)
    axes.set(title="Scores", xlabel="score", ylabel="requests")


def _curve(axes: Axes, points: Sequence[dict[str, float]], title: str, x: str, y: str) -> None:
    axes.plot([point[x] for point in points], [point[y] for point in points], color=_BLUE)
    axes.set(title=title, xlabel=x.replace("_", " "), ylabel=y)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))


def _reliability(axes: Axes, found: Discrimination) -> None:
    axes.plot((0, 1), (0, 1), color=_GREY, linewidth=0.8)
    methods = (found.calibration or {}).items()
    for (method, measured), colour in zip(methods, (_BLUE, _ORANGE, _GREEN), strict=True):
        if measured:
            x, y = ([each[key] for each in measured.bins] for key in ("score", "observed"))
            axes.plot(x, y, marker="o", markersize=3, linewidth=1, color=colour, label=method)
    axes.set(title="Reliability", xlabel="score", ylabel="share that should be refused")
    axes.legend(frameon=False)
