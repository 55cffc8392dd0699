"""`gate train prompts`: a head from a user's own prompts, and how it compares with the shipped."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from gate.calibration.evaluation.cases import REGRESSION, Case, read_cases
from gate.calibration.evaluation.command import with_heads
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.options import CacheDir, ModelsDir
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.training import commands as training
from gate.classifiers.training.data.prompts import Prompt
from gate.classifiers.training.data.user_prompts import read_user_prompts
from gate.log.feedback import ANSWER, label_names
from gate.options import offline_gate
from gate.policies.loading import load_policy

_DECISIVE = (ANSWER, *CATEGORIES)
_FEWEST = 10  # Of a label's rows, for any to be held out.


def prompts(
    labelled: Annotated[Path, typer.Argument(help="CSV or JSON Lines, with prompt and label.")],
    data: Annotated[Path | None, training.DATA] = None,
    out: training.Out = training.OUT,
    seed: training.Seed = 0,
    epochs: training.Epochs = None,
    hold_out: Annotated[
        float,
        typer.Option(envvar="GATE_HOLD_OUT", min=0, max=0.5, help="The share to test on instead."),
    ] = 0.2,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Retrain the shipped intent head with your own labelled prompts, and compare the two."""
    rows = read_user_prompts(labelled)
    held = _held_out(rows, hold_out, random.Random(seed))
    own = [prompt for line, prompt in rows.items() if line not in held]
    store = Store.at(cache_dir, models_dir, Runtime.choose("cpu"))
    file = training.adapt_intent(own, data, out, store=store, seed=seed, epochs=epochs)

    from gate.calibration.evaluation import report
    from gate.calibration.evaluation.results import Evaluation, Run

    trained = {prompt.text.casefold() for prompt in own}  # The user's word on these stands.
    regression = read_cases(REGRESSION, label_names())
    tables = {
        f"Held-out rows of {labelled}": list(held.values()),
        "The shipped regression set": [c for c in regression if c.prompt.casefold() not in trained],
    }
    policy = load_policy().model_copy(update={"calibrated_for": {}})
    with offline_gate(policy, store) as shipped:
        new = offline_gate(with_heads(policy, [file]), shipped)
        for title, cases in tables.items():
            if not cases:
                typer.echo(f"No row was held out: that takes {_FEWEST} with one label.\n")
                continue
            runs = Run.of("the new head", new, cases), Run.of("the shipped head", shipped, cases)
            report.show(Evaluation(*runs), title=title)
            typer.echo()
    training.announce("intent", file)


def _held_out(rows: dict[int, Prompt], share: float, rng: random.Random) -> dict[int, Case]:
    """Of each label that says whether to refuse, by line. Signals are all trained on."""
    by_label = defaultdict(list)
    for line, prompt in rows.items():
        if len(prompt.labels) <= 1 and (label := min(prompt.labels, default=ANSWER)) in _DECISIVE:
            by_label[label].append(Case(line, prompt.text, label))
    enough: list[Sequence[Case]] = [each for each in by_label.values() if len(each) >= _FEWEST]
    drawn = (case for each in enough for case in rng.sample(each, round(share * len(each))))
    return {case.line: case for case in sorted(drawn, key=lambda case: case.line)}
