"""`gate calibrate signal`. The statistics are imported late, for the sake of other commands."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import orjson
import typer

from gate.calibration.transcripts.table import OUTCOME, SPEAKER, TEXT, read_outcomes
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.encoders.store import Store
from gate.classifiers.options import CacheDir, ModelsDir

_VERDICTS = {
    "signal": "The text carries signal: it predicts the outcome in speakers that were held out.",
    "no_signal": "No signal was found: a score from this text alone would be a guess.",
    "inconclusive": "Inconclusive: no signal was shown, but none is ruled out. Add speakers.",
}


def signal(
    file: Annotated[
        Path, typer.Argument(help="CSV or JSON Lines, with text, outcome and speaker.")
    ],
    text: Annotated[str, typer.Option(envvar="GATE_TEXT", help="The text's column.")] = "",
    outcome: Annotated[str, typer.Option(envvar="GATE_OUTCOME", help="The outcome's column.")] = "",
    speaker: Annotated[str, typer.Option(envvar="GATE_SPEAKER", help="The speaker's column.")] = "",
    cutoff: Annotated[
        float | None,
        typer.Option(envvar="GATE_CUTOFF", help="The lowest outcome that is positive."),
    ] = None,
    seed: Annotated[int, typer.Option(envvar="GATE_SEED", min=0, max=2**32 - 1)] = 0,
    as_json: Annotated[
        bool, typer.Option("--json", envvar="GATE_JSON", help="Print JSON.")
    ] = False,
    cache_dir: CacheDir = None,
    models_dir: ModelsDir = None,
) -> None:
    """Test whether what people say carries any signal about an outcome."""
    table = read_outcomes(
        file,
        [text] if text else TEXT,
        [outcome] if outcome else OUTCOME,
        [speaker] if speaker else SPEAKER,
        cutoff,
    )
    from gate.calibration.transcripts.prediction import measure

    found = measure(table, MiniLM(Store.at(cache_dir, models_dir)), seed)
    if as_json:
        extra = {"split": table.split, "without_outcome": table.without_outcome}
        typer.echo(orjson.dumps(asdict(found) | extra))
        return
    auroc = found.auroc
    typer.echo(_VERDICTS[found.verdict])
    typer.echo(f"AUROC {auroc.value:.3f} (95% interval {auroc.low:.3f} to {auroc.high:.3f})")
    typer.echo(
        f"{auroc.count} rows, {found.speakers} speakers, {found.positives} positive ({table.split})"
    )
    if table.without_outcome:
        typer.echo(f"Rows left out for having no outcome: {table.without_outcome}")
