"""Draws distinct requests at random, to be labelled."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson

from gate.calibration.data.labels import Labels
from gate.calibration.data.logs import IS_TRAFFIC, Logs, is_from, is_one_of, listed

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_MAX_CELL = 32_000  # A spreadsheet breaks a longer one across rows.
_SHEET = ("time", "task", "images_seen", "system", "prompt")


def draw(
    logs: Logs, labels: Labels, heads: Mapping[str, str], size: int, fields: Sequence[str]
) -> list[dict[str, Any]]:
    """The next requests in the order of their keyed hashes, which owes nothing to their content.

    One that only has a picked label is still drawn, or the sample would lack the hard cases.
    """
    wanted, values = is_from(heads)
    wanted += f" AND {IS_TRAFFIC}"
    done = (i for i, given in labels.by_id.items() if any(g.source == "random" for g in given))
    hashes = logs.query(
        f"""
        SELECT request_hash FROM rows WHERE {wanted} AND request_hash IS NOT NULL
        GROUP BY request_hash HAVING NOT bool_or({is_one_of("id", "done")})
        ORDER BY request_hash LIMIT $size
        """,  # noqa: S608
        values | {"done": listed(done), "size": size},
    )
    content = ", ".join(f'"{name}": "{name}"' for name in fields)
    # Of a request's repeats, one that already has a label, so that the new label replaces it.
    # Never a sampled one for being so: the sampled requests would then be the popular ones.
    rows = logs.query(
        f"""
        SELECT arg_max(to_json({{{content}}}), ({is_one_of("id", "labelled")}, id))
        FROM rows WHERE {wanted} AND {is_one_of("request_hash", "hashes")}
        GROUP BY request_hash ORDER BY request_hash
        """,  # noqa: S608
        values | {"hashes": listed(row[0] for row in hashes), "labelled": listed(labels.by_id)},
    )
    return [orjson.loads(row[0]) for row in rows]


def draw_sheet(
    logs: Logs, labels: Labels, heads: Mapping[str, str], size: int
) -> tuple[str, list[dict[str, Any]]]:
    """A labels file to fill in. It hides the verdict, which would sway the labels."""
    rows = draw(logs, labels, heads, size, ("id", *_SHEET))
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    writer.writerow(("id", "label", "source", *_SHEET))
    writer.writerows(_cells((row["id"], "", "random", *map(row.get, _SHEET))) for row in rows)
    return sheet.getvalue(), rows


def _cells(values: Iterable[object]) -> list[str]:
    texts = ("" if value is None else str(value)[:_MAX_CELL] for value in values)
    return [f"'{text}" if _FORMULA.match(text) else text for text in texts]
