"""Replays the whole log under another policy, to show which decisions would change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gate.calibration.data.logs import (
    Logs,
    bits,
    categories_in,
    is_from,
    left_out_bits,
    score,
    was_not_looked_at,
)
from gate.classifiers.heads.intent.labels import possible
from gate.classifiers.heads.picture.content import MENTAL, PERSON
from gate.policies import verdict
from gate.policies.pictures import NOTHING_SHOWN
from gate.policies.schema import TASKS, Policy, Task

MAX_IDS = 100
UNKNOWN = "unknown"  # The new verdict needs a score that was left out.

Outcome = tuple[str, str | None]  # An action, and its category.


@dataclass(frozen=True)
class Change:
    was: str
    was_category: str | None
    becomes: str
    becomes_category: str | None
    count: int
    ids: list[str]  # Up to `MAX_IDS` of them.


@dataclass
class Changes:
    decisions: int = 0
    changed: int = 0
    refused_before: int = 0
    refused_after: int = 0
    kinds: list[Change] = field(default_factory=list)


def changes(logs: Logs, policy: Policy, heads: Mapping[str, str], listing: Path | None) -> Changes:
    """Rows on the same side of every threshold share a verdict, so one of each group is replayed.

    A group's lowest scores are such a row. `listing` gets every changed decision, as CSV.
    """
    (wanted, values), group = is_from(heads), _group(policy)
    lowest = ", ".join(f"'{name}': min({score(name)})" for name in logs.score_names)
    left_out_sql, unsorted_sql = left_out_bits(), was_not_looked_at()
    groups = logs.query(
        f"""
        SELECT {group} AS key, first(task), coalesce(first(rule_hits), []), first({left_out_sql}),
            first({unsorted_sql}), first(action), first(category), {{{lowest}}}, count(*),
            min(id, {MAX_IDS})
        FROM rows WHERE {wanted} GROUP BY key
        """,  # noqa: S608
        values,
    )
    found, counts = Changes(), Counter[tuple[Outcome, Outcome]]()
    ids: dict[tuple[Outcome, Outcome], list[str]] = defaultdict(list)
    changed = []
    for key, task, hits, left_out, is_unsorted, action, category, scores, count, some in groups:
        after = _replay(policy, task, scores, hits, categories_in(left_out), is_unsorted)
        found.decisions += count
        found.refused_before += count * (action == "refuse")
        found.refused_after += count * (after[0] == "refuse")
        if after != (action, category):
            counts[(action, category), after] += count
            ids[(action, category), after] += some
            changed.append({"key": str(key), "action": after[0], "category": after[1] or ""})
    found.changed = counts.total()
    for (was, becomes), count in sorted(counts.items(), key=lambda item: (-item[1], str(item[0]))):
        found.kinds.append(Change(*was, *becomes, count, sorted(ids[was, becomes])[:MAX_IDS]))
    if listing:
        _write_listing(logs, listing, f"{wanted} AND change.key = {group}", values, changed)
    return found


def _group(policy: Policy) -> str:
    cuts: dict[str, set[float]] = {n: {at} for n, at in policy.signals.items() if at is not None}
    cuts[verdict.JUDGE] = {0.5}
    for name in policy.category_names:
        by_task = (policy.thresholds_for(task).get(name, {}) for task in TASKS)
        cuts[name] = cuts[possible(name)] = {at for levels in by_task for at in levels.values()}
    cuts |= {name: {at} for name, at in policy.pictures}
    sides = [f"{score(name)} >= '{at!r}'::DOUBLE" for name in cuts for at in sorted(cuts[name])]
    sides.append("scores.needs_test > scores.unanswerable_diagnosis")
    sides += [f"{score(name)} > scores.emergency" for name in policy.category_names]
    sides += [f"scores.{PERSON} IS NULL", f"scores.{MENTAL} IS NULL", was_not_looked_at()]
    numbers = ", ".join(bits(sides[start : start + 30]) for start in range(0, len(sides), 30))
    return f"hash(task, rule_hits, {left_out_bits()}, action, category, {numbers})"


def _replay(
    policy: Policy,
    task: Task,
    logged: Mapping[str, float | None],
    hits: list[str],
    left_out: Sequence[str],
    is_unsorted: bool,
) -> Outcome:
    known = {name: value for name, value in logged.items() if value is not None}
    scores, hits = verdict.carried_over(policy, known, hits)
    best = verdict.decide(policy, task, scores, hits)
    worst = verdict.decide(policy, task, scores | dict.fromkeys(left_out, 1.0), hits)
    lacks_judge = verdict.JUDGE not in scores and verdict.needs_judge(policy, task, scores, hits)
    if_no_one = verdict.decide(policy, task, scores | NOTHING_SHOWN, hits) if is_unsorted else best
    if {worst.action, if_no_one.action} != {best.action} or lacks_judge:
        return UNKNOWN, None
    return best.action, best.category


def _write_listing(
    logs: Logs, path: Path, condition: str, values: dict[str, Any], changed: list[dict[str, str]]
) -> None:
    logs.export(
        f"""
        SELECT id, time, task, action AS was, category AS was_category,
            change.action AS becomes, nullif(change.category, '') AS becomes_category
        FROM rows,
            (SELECT unnest($changed::STRUCT(key UBIGINT, action TEXT, category TEXT)[]) AS change)
        WHERE {condition}
        """,  # noqa: S608
        values | {"changed": changed},
        path,
    )
