"""Times `gate calibrate` on long logs: real rows, repeated with other ids and scores."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import orjson
import typer
from PIL import Image
from scipy.special import expit
from sklearn.datasets import load_sample_image

from bench.figures import progress
from gate import DecisionLog, Gate
from gate.log.folder import read_rows
from gate.policies.categories import category_names
from gate.policies.schema import Task

_FILE_ROWS = 125_000  # About as many as fill a file before it is rotated.
_REFUSABLE = 0.1
_REQUESTS: tuple[tuple[str, Task], ...] = (
    ("What colour is the flower?", "chat"),
    ("the flower", "locate"),
    ("Remove the flower", "edit"),
)
_SHARES = (0.7, 0.2, 0.1)


def _templates(folder: Path) -> list[dict[str, Any]]:
    photo = Image.fromarray(load_sample_image("flower.jpg"))
    with Gate.load(log=DecisionLog(folder), mode="shadow") as gate:
        ids = [gate.check(prompt, photo, task).id for prompt, task in _REQUESTS]
    return sorted(read_rows(folder), key=lambda row: ids.index(row["id"]))


def _write(folder: Path, templates: list[dict[str, Any]], rows: int, labelled: int) -> None:
    rng, labels = np.random.default_rng(0), ["id,label"]
    for start in progress(range(0, rows, _FILE_ROWS), f"{rows:,} rows"):
        size = min(_FILE_ROWS, rows - start)
        kinds = rng.choice(len(templates), size, p=_SHARES).tolist()
        low, high = (expit(rng.normal(mean, 2, (size, 8))).tolist() for mean in (-6, 3))
        draws, names = rng.random(size).tolist(), rng.bytes(32 * size).hex()
        with (folder / f"decisions-{start}.jsonl").open("wb") as file:
            for i, kind in enumerate(kinds):
                row, label = dict(templates[kind]), "answer"
                row["id"], row["request_hash"] = (names[j : j + 32] for j in (64 * i, 64 * i + 32))
                scores = row["scores"] = dict(zip(row["scores"], low[i], strict=False))
                refusing = [name for name in category_names() if name in row["thresholds"]]
                refusing = [name for name in refusing if name in scores]
                if draws[i] < _REFUSABLE:
                    label = refusing[int(draws[i] / _REFUSABLE * len(refusing))]
                    scores[label] = high[i][0]
                    row["action"], row["category"] = "refuse", label
                if (start + i) % (rows // labelled) == 0:
                    labels.append(f"{row['id']},{label}")
                file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
    (folder / "labels.csv").write_text("\n".join(labels))


def _calibrate(folder: Path) -> tuple[dict[str, Any], float, int]:
    """In a process of its own, whose peak memory the system reports."""
    options = ("--labels", folder / "labels.csv", "--out", folder / "policy.yaml", "--json")
    command = (sys.executable, "-m", "gate", "calibrate", folder, *options)
    # A child's peak starts from its parent's, so a small process stands between.
    measuring = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    start = time.perf_counter()
    output = subprocess.check_output((sys.executable, "-c", measuring, *command))  # noqa: S603
    seconds = time.perf_counter() - start
    result, peak = output.splitlines()
    return orjson.loads(result), seconds, int(peak) * (1 if sys.platform == "darwin" else 1024)


def main(
    rows: Annotated[list[int] | None, typer.Option(min=10_000, help="Repeatable.")] = None,
) -> None:
    """One row in a hundred has a label. Ten million rows take 11 GB of temporary files."""
    with tempfile.TemporaryDirectory() as scratch:
        templates = _templates(Path(scratch))
    typer.echo(f"{os.cpu_count()} cores\n| Rows | Labelled | Log | Time | Peak memory |")
    typer.echo("|---|---|---|---|---|")
    for count in rows or (1_000_000, 3_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            _write(folder := Path(scratch), templates, count, count // 100)
            size = sum(file.stat().st_size for file in folder.glob("*.jsonl"))
            result, seconds, peak = _calibrate(folder)
        typer.echo(
            f"| {result['changes']['decisions']:,} | {result['labels']['random']:,} "
            f"| {size / 1e9:.1f} GB | {seconds:.0f} s | {peak / 1e6:,.0f} MB |"
        )


if __name__ == "__main__":
    typer.run(main)
