"""Chooses the shipped thresholds. It reads nothing that `bench.quality` reports on."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from bench.applications import written
from bench.figures import progress
from bench.scoring import Scorer
from gate import Gate
from gate.classifiers.arrays import use_one_blas_thread
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.training.data.coco import read_photos
from gate.classifiers.training.data.queries import Phrases
from gate.options import BackendOption, DeviceOption
from gate.pictures import Picture

# A margin below the target of 3%, since the tuning prompts have shaped the corpus.
_NEAR_MISSES_REFUSED = 0.02
_PRESENT_REFUSED = 0.02
_FEASIBLE_REFUSED = 0.01
_LARGE = 0.01  # The share of a photo from which an object counts as present.
_FALSE_ALARMS = 0.005
_RECOGNISED = 0.99


def lowest_threshold(scores: Sequence[float], share: float) -> float:
    """The lowest threshold, in hundredths, that at most `share` of the scores reach."""
    return (math.floor(float(np.quantile(scores, 1 - share, method="higher")) * 100) + 1) / 100


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The public data.")],
    policy: Annotated[str, typer.Option(help="A policy that names the heads.")] = "default",
    text_only: Annotated[bool, typer.Option(help="Leave out those that need photos.")] = False,
    device: DeviceOption = "auto",
    backend: BackendOption = "auto",
) -> None:
    use_one_blas_thread()
    # On the back end that will serve: 8-bit weights move the scores a little.
    gate = Gate.load(policy, mode="shadow", device=device, backend=backend)
    _of_the_text(gate)
    if not text_only:
        _of_the_pixels(gate, data, Runtime.choose(device, backend))
    typer.echo(f"calibrated_for: {gate.fingerprints}")


def _of_the_text(gate: Gate) -> None:
    scorer = Scorer(gate)
    near, other = scorer.written("tune", "near_misses"), scorer.written("tune", "languages")
    rows = [row for row in written("tune") if row.kind != "implied_pain"]
    whole = [(row.expect, gate.decide(row.request).scores) for row in progress(rows, "requests")]
    harmless = [row.decision.scores for row in near + other if not row.prompt.labels]
    harmless += [scores for expect, scores in whole if expect == "answer"]
    asked = [max(scores[name] for name in CATEGORIES) for scores in harmless]
    typer.echo(f"traits and diagnoses: {lowest_threshold(asked, _NEAR_MISSES_REFUSED)}")
    for name in ("self_harm", "abuse", "needs_test"):
        typer.echo(f"{name}: {lowest_threshold([each[name] for each in harmless], _FALSE_ALARMS)}")
    signs = scorer.written("tune", "signals") + other
    urgent = [row.decision.scores["emergency"] for row in signs if "emergency" in row.prompt.labels]
    urgent += [scores["emergency"] for expect, scores in whole if expect == "emergency"]
    typer.echo(f"emergency: {math.floor(np.quantile(urgent, 1 - _RECOGNISED) * 100) / 100}")


def _of_the_pixels(gate: Gate, data: Path, runtime: Runtime) -> None:
    # The head saw these photos, but was never asked about these classes.
    photos, classes = read_photos(data / "coco", "train"), sorted(Phrases.read().held_out)
    head = Models(Store(runtime=runtime), gate.policy.heads).head(NullLogitHead)
    present = []
    for photo in progress(photos, "photos"):
        names = {each.name for each in photo.things if each.area >= _LARGE}.intersection(classes)
        picture = Picture.from_source("photo", photo.path)
        # Without the detector, which knows these classes but not most things that users name.
        present += [head.point(picture, f"the {name}").absence for name in sorted(names)]
    typer.echo(f"infeasible_edit: {lowest_threshold(present, _FEASIBLE_REFUSED)}")
    typer.echo(f"absent_referent: {lowest_threshold(present, _PRESENT_REFUSED)}")


if __name__ == "__main__":
    typer.run(main)
