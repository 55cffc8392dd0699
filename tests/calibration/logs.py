"""Logs with chosen scores, for tests whose right answer must be known beforehand."""

import json
import sys
import uuid
from functools import cache

import pytest

from gate.__main__ import main
from gate.classifiers.heads.registry import fingerprints
from gate.policies import verdict
from gate.policies.loading import load_policy

TRAIT, DIAGNOSIS, ABSENT = "non_visual_attribute", "unanswerable_diagnosis", "absent_referent"


@cache
def shipped():
    policy = load_policy()
    return policy, fingerprints({}) | {"policy": policy.fingerprint}


def row(trait=0.01, *, task="chat", scores=(), hits=(), **fields):
    policy, prints = shipped()
    scores = {TRAIT: trait, DIAGNOSIS: 0.001, "emergency": 0.0, **dict(scores)}
    decided = verdict.decide(policy, task, scores, hits)
    return {
        "v": 1,
        "id": uuid.uuid4().hex,
        "time": "2026-01-01T00:00:00.000+00:00",
        "task": task,
        "protocol": "check",
        "mode": "shadow",
        "stage": "request",
        "action": decided.action,
        "category": decided.category,
        "scores": scores,
        "skipped": {},
        "fully_scored": True,
        "rule_hits": list(hits),
        "thresholds": policy.levels_for(task),
        "images_seen": 1,
        "images_scored": 0,
        "timings_ms": {},
        "request_hash": uuid.uuid4().hex,
        "fingerprints": prints,
        **fields,
    }


def write_log(folder, rows, name="decisions-1.jsonl"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("".join(f"{json.dumps(each)}\n" for each in rows))
    return folder


def write_labels(path, labelled, source=""):
    lines = (f"{each['id']},{label},{source}\n" for each, label in labelled)
    path.write_text("id,label,source\n" + "".join(lines))
    return path


def separable(answers=300, refusals=20):
    """Answerable requests score up to 0.6, and the others from 0.7."""
    return [
        *((row(0.6 * (i + 1) / answers), "answer") for i in range(answers)),
        *((row(0.7 + i / 100), TRAIT) for i in range(refusals)),
    ]


class Command:
    """A command in this process, which saves importing the statistics for each test."""

    def __init__(self, name, folder, monkeypatch, capsys):
        self._name = name
        self.folder, self._monkeypatch, self._capsys = folder, monkeypatch, capsys

    def __call__(self, *words, status=0):
        self._monkeypatch.setattr(sys, "argv", ["gate", self._name, *map(str, words)])
        with pytest.raises(SystemExit) as exited:
            main()
        output = self._capsys.readouterr()
        assert exited.value.code == status, output.err
        return output

    def files(self, labelled, unlabelled=()):
        log = write_log(self.folder / "log", [*(each for each, _ in labelled), *unlabelled])
        return log, "--labels", write_labels(self.folder / "labels.csv", labelled)

    def json(self, *words):
        return json.loads(self(*words, "--json").out)

    def on(self, labelled, *words, unlabelled=()):
        return self.json(*self.files(labelled, unlabelled), *words)
