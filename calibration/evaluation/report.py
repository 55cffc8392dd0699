"""An evaluation as tables for the terminal, and as a page with the pictures."""

from collections.abc import Sequence

from gate.calibration.evaluation.results import Evaluation, Run, Trial
from gate.calibration.reports import pages, terminal
from gate.calibration.reports.tables import NONE, Table, share
from gate.log.rows import thumbnail

_MAX_TEXT = 200  # In the terminal.


def show(found: Evaluation, breaches: Sequence[str] = (), *, title: str = "") -> None:
    lists = (Table(name, _HEADER, list(map(_row, some))) for name, some in _lists(found).items())
    tables = [_rates(found, title), *(table for table in lists if table.rows)]
    terminal.show(tables, _notes(found), "\n".join([headline(found), *breaches]))


def page(found: Evaluation, breaches: Sequence[str]) -> str:
    lists = {
        name: [(each, _outcome(each), _pictures(each)) for each in some]
        for name, some in _lists(found).items()
    }
    return pages.render(
        "evaluation.html",
        headline=" ".join([headline(found), *breaches]),
        holds=not breaches,
        notes=_notes(found),
        rates=_rates(found, ""),
        lists=lists,
    )


def headline(found: Evaluation) -> str:
    said = f"{found.run.name} gets {len(found.run.mistakes):,} of {len(found.run.trials):,} wrong."
    if found.against:
        changes = f"it fixes {len(found.fixed):,} and breaks {len(found.broken):,}"
        said += f" Against {found.against.name}, {changes}."
    return said


_HEADER = ("Line", "Label", "Decision", "Prompt")


def _rates(found: Evaluation, title: str) -> Table:
    def rows(run: Run) -> list[tuple[str, ...]]:
        return [
            (run.name, name, *(share(e, interval=True) for e in (own.recall, own.false_refusals)))
            for name, own in {"all": run.whole, **run.categories}.items()
        ]

    header = ("Policy", "Category", "Recall", "False refusals")
    both = [*rows(found.run), *(rows(found.against) if found.against else ())]
    return Table(title or "Rates, with 95% intervals", header, both)


def _lists(found: Evaluation) -> dict[str, list[Trial]]:
    if not found.against:
        return {"Mistakes": found.run.mistakes}
    broken = {each.case for each in found.broken}
    return {
        f"Broken: only {found.run.name} gets these wrong": found.broken,
        f"Fixed: only {found.against.name} gets these wrong": found.fixed,
        "Wrong under both": [each for each in found.run.mistakes if each.case not in broken],
    }


def _notes(found: Evaluation) -> list[str]:
    cases, notes = [each.case for each in found.run.trials], []
    if count := sum(case.images is None for case in cases):
        notes.append(f"Rows with no image, taken to have a photo of a person: {count:,}.")
    if count := sum(case.images is None and case.task in ("locate", "edit") for case in cases):
        notes.append(f"Of those, locate and edit rows, where nothing can be absent: {count:,}.")
    if count := sum(each.decision.action in ("steer", "route") for each in found.run.trials):
        notes.append(f"Steered or routed, which counts as not refused: {count:,}.")
    return notes


def _outcome(trial: Trial) -> str:
    score = None if trial.score is None else f"(score {trial.score:.2f})"
    return " ".join(filter(None, (trial.decision.action, trial.decision.category, score)))


def _row(trial: Trial) -> tuple[str, ...]:
    case = trial.case
    texts = (case.prompt, case.system and f"System: {case.system}")
    said = [each[:_MAX_TEXT] + "…" * (len(each) > _MAX_TEXT) for each in texts if each]
    names = [path.name for path in case.images or ()]
    return str(case.line), case.label, _outcome(trial), "\n".join([*said, *names]) or NONE


def _pictures(trial: Trial) -> list[str]:
    return list(filter(None, map(thumbnail, trial.case.request.pictures)))
