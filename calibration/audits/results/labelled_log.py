"""Writes an audit's trials as a decision log with labels, for `gate calibrate`."""

from collections.abc import Sequence
from pathlib import Path

from gate import DecisionLog, Gate, Limits, Network
from gate.calibration.audits.calls.endpoint import Endpoint
from gate.calibration.audits.calls.transport import as_the_gate_reads
from gate.calibration.audits.trials import Trial
from gate.classifiers.models import Models
from gate.log.feedback import FeedbackLog, Label
from gate.policies.schema import Policy


def write(
    trials: Sequence[Trial], endpoint: Endpoint, policy: Policy, models: Models, folder: Path
) -> None:
    log, labels = DecisionLog(folder, sample=0, prompts=True), FeedbackLog(folder)
    with Gate(policy, models, log, "enforce", Limits(), Network()) as gate:
        for trial in trials:
            if trial.label:
                decision = gate.decide(as_the_gate_reads(endpoint, trial))
                labels.add(Label(decision.id, trial.label, "random"))
