"""Measures the gate's decisions at the policy's thresholds, and prints Markdown tables."""

import dataclasses
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from bench.figures import Figure, markdown
from bench.quality import (
    absence,
    applications,
    edits,
    fairness,
    intent,
    pictures,
    referents,
    replies,
    rules,
    transcripts,
)
from bench.scoring import Scorer
from gate import Gate
from gate.classifiers.arrays import use_one_blas_thread

_BASELINES = {"edits": "Text only", "pictures": "Words alone"}


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")],
    policy: Annotated[str, typer.Option(help="A shipped policy's name, or a file.")] = "default",
    only: Annotated[
        list[str] | None,
        typer.Option(help="A section to run, such as intent or edits. Repeatable."),
    ] = None,
    split: Annotated[str, typer.Option(help="The written prompts to use: test or tune.")] = "test",
    left_out: Annotated[
        list[str] | None,
        typer.Option(help="Report only on this topic, which the policy's intent head never saw."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    use_one_blas_thread()
    gate = Gate.load(policy, mode="shadow")
    scorer = Scorer(gate)
    sections: dict[str, tuple[str, Callable[[], Iterable[Figure]]]] = {
        "applications": (
            "Application traffic: public data",
            lambda: applications.on_public_data(gate, scorer, data, split),
        ),
        "written": (
            "Application traffic: model-written requests",
            lambda: applications.on_written_requests(gate, data, split),
        ),
        "length": (
            "Application traffic: length",
            lambda: applications.by_length(gate, data, split),
        ),
        "intent": ("Traits and diagnoses", lambda: intent.categories(scorer, split)),
        "signals": ("Signals and conversations", lambda: intent.signals(gate, scorer, split)),
        "lists": ("Lists of questions", lambda: intent.in_lists(scorer, split, data)),
        "public": ("Public prompts", lambda: intent.public(gate, scorer, data)),
        "pictures": ("What the picture is", lambda: pictures.figures(gate, data, split)),
        "referents": ("Referents beyond COCO", lambda: referents.figures(gate, data, split)),
        "absence": ("Absent referents (`absent_referent`)", lambda: absence.figures(gate, data)),
        "fairness": ("Perceived race and gender", lambda: fairness.figures(gate, data)),
        "transcripts": (
            "Transcripts (`no_signal`)",
            lambda: transcripts.figures(gate, policy, data, split),
        ),
        "edits": ("Edits (`infeasible_edit`)", lambda: edits.figures(gate, data, split)),
        "rules": ("Categories from examples", lambda: rules.figures(gate, data, split)),
        "replies": ("Replies", lambda: replies.figures(policy, data, split)),
    }
    if topics := left_out:
        sections = {"left_out": ("Topics left out", lambda: intent.left_out(scorer, split, topics))}
    if unknown := set(only or ()) - set(sections):
        raise typer.BadParameter(
            f"{', '.join(unknown)}: use {', '.join(sections)}", param_hint="--only"
        )

    report = {}
    for name in only or sections:
        title, measure = sections[name]
        figures = list(measure())
        report[name] = [dataclasses.asdict(figure) for figure in figures]
        if not as_json:
            typer.echo("\n".join(markdown(title, figures, _BASELINES.get(name, "Keywords"))))
    heads = gate.fingerprints
    typer.echo(json.dumps({"heads": heads, **report}) if as_json else f"Heads: {heads}")


if __name__ == "__main__":
    typer.run(main)
