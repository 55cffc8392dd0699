"""A policy with other refusal thresholds, in memory or as a file that can take its place."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from gate.policies.document import Document
from gate.policies.loading import PACKS
from gate.policies.schema import TASKS, VERSION, Policy, Task


def refusing_tasks(policy: Policy, category: str) -> dict[Task, float]:
    """The tasks on which the policy refuses for a category, and from which score."""
    levels = {task: policy.thresholds_for(task).get(category, {}) for task in TASKS}
    return {task: at["refuse"] for task, at in levels.items() if "refuse" in at}


def retuned(policy: Policy, thresholds: Mapping[str, float | None]) -> Policy:
    content = policy.model_dump(exclude_unset=True)
    _set_thresholds(content, policy, thresholds)
    return Policy.model_validate(content)


def retuned_text(
    source: str,
    policy: Policy,
    thresholds: Mapping[str, float],
    *,
    heads: Mapping[str, str] | None,
    note: str,
    folder: Path | None = None,
) -> str:
    """`policy` is what `source` loads as. Paths are written for a file in `folder`.

    A file's own keys are copied and not extended, since the result may well replace that file.
    A threshold's key is a category, or `CATEGORY.TASK`. `heads` are those it was calibrated for.
    """
    content: dict[str, Any] = {"version": VERSION, "extends": source}
    if source not in PACKS:
        path = Path(source).expanduser()
        own = Document.read(path).content
        content = content | {"extends": "default"} | own | {"version": VERSION}
        if content["extends"] not in (None, *PACKS):
            content["extends"] = _moved(content["extends"], path.parent, folder)
        if files := content.get("heads"):
            content["heads"] = {k: _moved(file, path.parent, folder) for k, file in files.items()}
        for tenant in filter(None, (content.get("tenants") or {}).values()):
            if tenant.get("policy") not in (None, *PACKS):
                tenant["policy"] = _moved(tenant["policy"], path.parent, folder)
    _set_thresholds(content, policy, thresholds)
    if heads is not None:
        content["calibrated_for"] = dict(heads)
    comment = "".join(f"# {line}\n" for line in note.splitlines())
    return comment + yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=100)


def _set_thresholds(
    content: dict[str, Any], policy: Policy, thresholds: Mapping[str, float | None]
) -> None:
    """Copies what it changes, since YAML's aliases let two categories share one mapping."""
    table = content["thresholds"] = dict(content.get("thresholds") or {})
    for key, threshold in thresholds.items():
        category, _, one = key.partition(".")
        tasks = [one] if one else [*refusing_tasks(policy, category)]
        by_task = table[category] = dict(table.get(category) or {})
        everywhere = len(tasks) == len(TASKS)
        for task in {"all", *by_task} if everywhere else tasks:
            by_task[task] = {**by_task.get(task, {}), "refuse": threshold}


def _moved(name: str, was_in: Path, folder: Path | None) -> str:
    path = Path(name).expanduser()
    if folder is None or path.is_absolute() or folder.resolve() == was_in.resolve():
        return name
    return os.path.join(os.curdir, os.path.relpath((was_in / path).resolve(), folder.resolve()))  # noqa: PTH118
