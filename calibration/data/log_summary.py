"""The first pass over the logs: what they hold, and the rows that have labels."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

from gate.calibration.data.logs import (
    IS_TRAFFIC,
    Logs,
    bits,
    categories_in,
    is_from,
    is_one_of,
    left_out_bits,
    listed,
    request_heads,
    score,
    was_sampled,
)
from gate.calibration.errors import CalibrationError
from gate.log.folder import VERSION
from gate.policies.schema import Task

_FIELD = re.compile(r"[a-z_][a-z0-9_]*(\.[a-z0-9_]+)*")
_DERIVED = {"day": "time[:10]", "replica": "parse_dirpath(filename)"}


@dataclass(frozen=True, slots=True)
class Row:
    id: str
    request_hash: str
    task: Task
    scores: dict[str, float]
    hits: list[str]
    left_out: list[str]
    is_sampled: bool
    was_added: bool  # Its image's score is there only because it was sampled.
    is_traffic: bool
    value: str | None  # Of the field that slices the result.


@dataclass
class LogSummary:
    heads: dict[str, str]
    kinds: Counter[str] = field(default_factory=Counter)
    other_models: Counter[str] = field(default_factory=Counter)
    other_tenants: Counter[str] = field(default_factory=Counter)
    policies: dict[str, str] = field(default_factory=dict)  # Each one's latest time.
    applies: set[tuple[Task, str]] = field(default_factory=set)
    left_out: set[tuple[Task, str]] = field(default_factory=set)
    rows: dict[str, Row] = field(default_factory=dict)
    set_aside: dict[str, str] = field(default_factory=dict)  # Labelled ids, with their kind.

    @property
    def latest_policy(self) -> str | None:
        return max(self.policies, key=self.policies.__getitem__, default=None)


def summarise(
    logs: Logs, ids: Collection[str], heads: Mapping[str, str], by: str = ""
) -> LogSummary:
    """Rows that other `heads` scored are counted and set aside."""
    by = by if _is_a_field(by) else ""
    scored = bits(f"{score(name)} IS NOT NULL" for name in logs.categories)
    groups = logs.query(
        f"""
        SELECT kind, tenant, fingerprints, {IS_TRAFFIC}, task, {scored}, {left_out_bits()},
            CASE WHEN {is_one_of("id", "ids")} THEN {_row(_value_of(by))} END,
            count(*), coalesce(max(time), '')
        FROM rows GROUP BY ALL
        """,  # noqa: S608
        {"ids": listed(ids)},
        field="" if by in _DERIVED else by.partition(".")[0],
    )
    found = LogSummary(dict(heads))
    for (
        kind,
        tenant,
        prints,
        is_traffic,
        task,
        is_scored,
        left_out,
        labelled,
        count,
        time,
    ) in groups:
        if kind == "other_tenant":
            found.other_tenants[tenant or "no tenant"] += count
        if kind == "newer":
            raise CalibrationError(
                f"The log has rows of a format later than version {VERSION}. Upgrade the gate."
            )
        if kind == "request" and (difference := _difference(prints or {}, heads)):
            kind = "other_model"
            found.other_models[difference] += count
        found.kinds[kind] += count
        if kind == "request":
            policy = (prints or {}).get("policy") or ""
            found.policies[policy] = max(time, found.policies.get(policy, ""))
        if kind == "request" and is_traffic:
            found.left_out.update((task, name) for name in categories_in(left_out))
            found.applies.update((task, name) for name in categories_in(is_scored, logs.categories))
        if labelled and kind == "request":
            row = _parse(labelled)
            found.rows[row.id] = row
        elif labelled:
            found.set_aside[orjson.loads(labelled)["id"]] = kind
    found.applies |= found.left_out
    return found


def some_rows(logs: Logs, found: LogSummary, size: int) -> list[Row]:
    """Every request's row or, of a longer log, about `size` at random."""
    wanted, values = is_from(found.heads)
    rows = logs.query(
        f"SELECT {_row('NULL')} FROM rows WHERE {wanted} AND hash(id) % $total < $size",  # noqa: S608
        values | {"total": max(found.kinds["request"], 1), "size": size},
    )
    return [_parse(row[0]) for row in rows]


def latest_heads(logs: Logs) -> dict[str, str]:
    """The fingerprints of those in the newest request's row."""
    found = logs.query("SELECT arg_max(fingerprints, time) FROM rows WHERE kind = 'request'")
    prints: dict[str, Any] = (found and found[0][0]) or {}
    return {head: prints[head] for head in request_heads() if prints.get(head)}


def _row(value: str) -> str:
    return f"""to_json({{
        id: id, request_hash: coalesce(request_hash, id), task: task, scores: scores,
        hits: coalesce(rule_hits, []), left_out: {left_out_bits()}, is_sampled: {was_sampled()},
        was_added: coalesce(images_scored > 0 AND timings_ms.image IS NULL, false),
        is_traffic: {IS_TRAFFIC}, value: {value}
    }})"""


def _parse(text: str) -> Row:
    row = orjson.loads(text)
    row["scores"] = {name: value for name, value in row["scores"].items() if value is not None}
    row["left_out"] = categories_in(row["left_out"])
    return Row(**row)


def _is_a_field(name: str) -> bool:
    """Whether it can be one's name. No other text may reach a query."""
    return bool(_FIELD.fullmatch(name)) and name.partition(".")[0] not in ("kind", "filename")


def _value_of(by: str) -> str:
    if not by or by in _DERIVED:
        return _DERIVED.get(by, "NULL")
    name, dot, rest = by.partition(".")
    return f"""json_extract_string(to_json("{name}"), '${dot}{rest}')"""


def _difference(logged: Mapping[str, str | None], heads: Mapping[str, str]) -> str:
    return ", ".join(
        f"{head} {logged.get(head) or 'none'} (not {heads.get(head) or 'none'})"
        for head in request_heads()
        if logged.get(head) != heads.get(head)
    )
