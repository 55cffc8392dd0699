"""Writes an audit's trials as a decision log with labels, for `gate calibrate`."""

from collections.abc import Sequence
from pathlib import Path

from calibration.audits.endpoint import Endpoint
from calibration.audits.transport import as_the_gate_reads
from calibration.audits.trials import Trial
from calibration.errors import CalibrationError
from gate import DecisionLog
from gate.feedback import FeedbackLog, Label
from gate.gate import Gate


def open_log(folder: Path) -> DecisionLog:
    """In a folder of its own: among real traffic, the trials would pass for a random sample."""
    if folder.is_file() or next(folder.rglob("*.jsonl*"), None):
        raise CalibrationError(f"--labelled-log: {folder} is in use. Name a new folder.")
    return DecisionLog(folder, sample=0, prompts=True)


def write(trials: Sequence[Trial], endpoint: Endpoint, gate: Gate, folder: Path) -> None:
    """`gate` logs into `folder`."""
    labels = FeedbackLog(folder)
    for trial in trials:
        if trial.label:
            labels.add(
                Label(gate.decide(as_the_gate_reads(endpoint, trial)).id, trial.label, "random")
            )
