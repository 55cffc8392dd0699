"""Pages of decisions from the whole log, for the console."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from gate.calibration.data.filters import Filters
from gate.calibration.data.logs import Logs, is_one_of, listed, score
from gate.log.explanation import explain
from gate.log.feedback import read_feedback
from gate.log.search import Row

PAGE = 100

_MAX_TEXT = 20_000
_POSITION = "(coalesce(time, '') || ' ' || id)"
_TESTS = {
    **{name: f"{name} = ${name}" for name in ("action", "category", "task")},
    "text": "(contains(lower(prompt), lower($text)) OR starts_with(id, lower($text)))",
    "since": "time >= $since",
    "until": "time < $until",
}


def page(logs: Logs, filters: Filters) -> dict[str, Any]:
    """`total` counts all that match, and `before` those on earlier pages."""
    values = {name: value for name in _TESTS if (value := getattr(filters, name).strip())}
    tests = [_TESTS[name] for name in values]
    if filters.label or filters.order == "uncertain":
        is_wanted = filters.label == "labelled" and filters.order == "newest"
        tests.append(f"{is_one_of('id', 'labelled')} = {is_wanted}")
        values["labelled"] = listed(read_feedback(logs.feedback).labels)
    wanted = " AND ".join(tests) or "true"
    if filters.order == "uncertain":
        nearest = _nearest(logs, wanted, values)
        return {"decisions": shown(logs, nearest), "logged": logged(logs)}

    found = logs.query(
        f"""
        SELECT count(*) FILTER (is_wanted), count(*) FILTER (is_wanted AND position >= $after),
            max(position, {PAGE}) FILTER (is_wanted AND position < $after), count(*)
        FROM (
            SELECT {wanted} AS is_wanted, {_POSITION} AS position
            FROM rows WHERE kind IN ('request', 'reply', 'error')
        )
        """,  # noqa: S608
        values | {"after": filters.after or "~"},
    )
    total, before, positions, count = found[0] if found else (0, 0, None, 0)
    positions = positions or []
    return {
        "decisions": shown(logs, [each.rpartition(" ")[2] for each in positions]),
        "total": total,
        "before": before,
        "next": positions[-1] if before + len(positions) < total else None,
        "logged": count,
    }


def shown(logs: Logs, ids: Sequence[str]) -> list[Row]:
    rows = {row["id"]: row for row in logs.whole_rows(ids)}
    if asked := {row["request_id"] for row in rows.values() if "request_id" in row} - {*rows}:
        rows |= {row["id"]: row for row in logs.whole_rows(asked)}
    return described(logs, [rows[each] for each in ids if each in rows], rows.values())


def described(logs: Logs, rows: Sequence[Row], related: Collection[Row]) -> list[Row]:
    """Each with its label and its explanation. A reply gets its request's thumbnails."""
    labels, by_id = read_feedback(logs.feedback).labels, {row["id"]: row for row in related}
    replies = defaultdict(list)
    for row in related:
        replies[row.get("request_id")].append(row["id"])

    def describe(row: Row) -> Row:
        request = by_id.get(row.get("request_id"), {})
        long = (name for name in ("prompt", "system") if len(row.get(name) or "") > _MAX_TEXT)
        return {
            **{name: request[name] for name in ("thumbnails", "thumbnails_of") if name in request},
            **row,
            **{name: f"{row[name][:_MAX_TEXT]}…" for name in long},
            "label": labels[row["id"]].label if row["id"] in labels else None,
            "explanation": explain(row),
            "replies": replies[row["id"]],
        }

    return list(map(describe, rows))


def _nearest(logs: Logs, wanted: str, values: dict[str, str]) -> list[str]:
    """The distinct requests with a score nearest, in logits, to its threshold for refusing."""

    def logit(share: str) -> str:
        return f"ln(({share} + 1e-9) / (1 - {share} + 1e-9))"

    levels = {
        name: f"""try_cast(thresholds->>'$."{name}".refuse' AS DOUBLE)"""
        for name in logs.categories
    }
    gaps = (f"abs({logit(score(name))} - {logit(level)})" for name, level in levels.items())
    found = logs.query(
        f"""
        SELECT arg_max(id, time), min(least({", ".join(gaps)})) AS doubt
        FROM rows WHERE kind = 'request' AND {wanted} GROUP BY coalesce(request_hash, id)
        HAVING doubt IS NOT NULL ORDER BY doubt LIMIT {PAGE}
        """,  # noqa: S608
        values,
    )
    return [row[0] for row in found]


def logged(logs: Logs) -> int:
    found = logs.query("SELECT count(*) FROM rows WHERE kind IN ('request', 'reply', 'error')")
    return found[0][0] if found else 0
