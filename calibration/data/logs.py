"""Decision logs as a table that DuckDB streams, so that no query holds them in memory."""

import glob
import gzip
import re
import tempfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import orjson

from gate.calibration.errors import CalibrationError
from gate.classifiers.heads.intent.labels import possible
from gate.classifiers.heads.picture.content import PERSON
from gate.classifiers.heads.picture.content import SCORES as PICTURE_SCORES
from gate.classifiers.heads.registry import HEADS
from gate.classifiers.own_categories.fitting import EXAMPLES
from gate.log.folder import CONSOLE_PROTOCOL, UPSTREAM_IDS_FOLDER, VERSION
from gate.policies.categories import category_names, pixel_categories
from gate.policies.schema import SIGNALS, TASKS
from gate.policies.verdict import JUDGE, SCORING_FAILED

IS_TRAFFIC = f"(protocol IS DISTINCT FROM '{CONSOLE_PROTOCOL}')"

_FILE = re.compile(r".*\.(jsonl|ndjson)([.-][\d-]+)?(\.gz)?", re.IGNORECASE)
_ROW_KEY = re.compile(rb'"(?:action|erased)"\s*:')
_SNIFFED_BYTES = 1 << 20
_LINE_BYTES = (16 << 20, 160 << 20)  # Buffers grow with this, so the larger is a second try.


def bits(tests: Iterable[str]) -> str:
    """SQL for a number with a bit for each test. DuckDB groups by it far faster than by a list."""
    return f"({' + '.join(f'CASE WHEN {t} THEN {1 << i} ELSE 0 END' for i, t in enumerate(tests))})"


def categories_in(number: int, names: Sequence[str] = ()) -> list[str]:
    return [name for place, name in enumerate(names or category_names()) if number >> place & 1]


def score(name: str) -> str:
    """SQL for a score. An operator's category may well be called `order`."""
    return f"scores.{_quoted(name)}"


def request_heads() -> list[str]:
    return [*(head.name for head in HEADS if head.scores_requests), EXAMPLES]


def left_out_bits() -> str:
    """SQL for the categories whose score applies, but was never worked out."""
    optional = pixel_categories()
    return bits(
        f"skipped.{name} IN ('not_needed', 'capacity', 'error')" if name in optional else "false"
        for name in category_names()
    )


def was_not_looked_at() -> str:
    """SQL for a row whose images could have been sorted by the picture head, and were not."""
    return (
        f"coalesce(images_seen > 0 AND images_unseen = 0 AND scores.{PERSON} IS NULL "
        f"AND fingerprints.picture IS NOT NULL "
        f"AND skipped.{PERSON} IS DISTINCT FROM 'unseen_image', false)"
    )


def was_sampled() -> str:
    """SQL for a row that was drawn to get every score.

    `fully_scored` alone would lose those that were shed, which are not a fair share: only a
    request that needs more work can be shed.
    """
    reasons = ", ".join(f"skipped.{name}" for name in pixel_categories())
    return f"coalesce(fully_scored OR mode = 'shadow' OR 'capacity' IN ({reasons}), false)"


def _struct(names: Iterable[str], kind: str) -> str:
    return f"STRUCT({', '.join(f'{_quoted(name)} {kind}' for name in names)})"


def _quoted(name: str) -> str:
    return f'"{name}"'


def _columns(scores: Iterable[str]) -> dict[str, str]:
    return {
        **dict.fromkeys(("id", "time", "task", "protocol", "mode", "stage", "action"), "VARCHAR"),
        **dict.fromkeys(("category", "rule", "request_hash", "prompt", "system"), "VARCHAR"),
        **dict.fromkeys(("tenant", "model"), "VARCHAR"),
        **dict.fromkeys(("v", "images_seen", "images_unseen", "images_scored"), "INTEGER"),
        **dict.fromkeys(("erased", "fully_scored"), "BOOLEAN"),
        "thresholds": "JSON",
        "scores": _struct(scores, "DOUBLE"),
        "skipped": _struct((*pixel_categories(), PERSON), "VARCHAR"),
        "rule_hits": "VARCHAR[]",
        "timings_ms": _struct(["image", "picture"], "DOUBLE"),
        "fingerprints": _struct((*request_heads(), "policy"), "VARCHAR"),
    }


_ROWS = f"""
WITH rows AS NOT MATERIALIZED (
    SELECT *, CASE
        WHEN erased THEN 'erased'
        WHEN v > {VERSION} THEN 'newer'
        WHEN v IS NULL OR id IS NULL OR action IS NULL OR scores IS NULL
            OR coalesce(task, '') NOT IN {TASKS} THEN 'torn'
        WHEN tenant IS DISTINCT FROM $tenant::VARCHAR THEN 'other_tenant'
        WHEN stage = 'reply' THEN 'reply'
        WHEN category = 'error' OR list_contains(rule_hits, '{SCORING_FAILED}') THEN 'error'
        ELSE 'request'
    END AS kind
    FROM read_json(
        $files, format = 'newline_delimited', columns = $columns, ignore_errors = true,
        filename = true, hive_partitioning = false, maximum_object_size = $line_bytes
    )
), objects AS NOT MATERIALIZED (
    SELECT json FROM read_json_objects(
        $files, format = 'newline_delimited', ignore_errors = true, hive_partitioning = false,
        maximum_object_size = $line_bytes
    )
)"""  # noqa: S608


class Logs:
    """The log files in some folders, at any depth, and the feedback beside them."""

    def __init__(
        self,
        places: Sequence[Path],
        ignoring: Iterable[Path] = (),
        *,
        tenant: str | None = None,
        categories: Sequence[str] = (),
    ) -> None:
        """Only the rows of `tenant` count as requests. `categories` are its policy's."""
        self.tenant, self.categories = tenant, list(categories or category_names())
        asked = [*self.categories, *map(possible, self.categories)]
        self.score_names = [*asked, *SIGNALS, *PICTURE_SCORES, JUDGE]
        found = {file.resolve() for place in places for file in _files(place)}
        found -= {path.resolve() for path in ignoring}
        # While gzip works, and after `gzip --keep`, a file is there twice.
        files = sorted(f for f in found if f.suffix != ".gz" or f.with_suffix("") not in found)
        self.feedback = [file for file in files if file.name.startswith("feedback-")]
        self.files = [file for file in files if not file.name.startswith("feedback-")]

    def query(
        self, sql: str, values: Mapping[str, Any] | None = None, *, field: str = ""
    ) -> list[tuple[Any, ...]]:
        """`sql` reads `rows`, which has the log's fields, any other `field`, and their `kind`."""
        return self._read(f"{_ROWS} {sql}", values or {}, field)

    def whole_rows(self, ids: Collection[str]) -> list[dict[str, Any]]:
        """These decisions with every field, and those on their replies."""
        tests = (is_one_of(f"(json->>'{name}')", "ids") for name in ("id", "request_id"))
        sql = f"SELECT json FROM objects WHERE {' OR '.join(tests)}"  # noqa: S608
        return [
            orjson.loads(row) for (row,) in (self.query(sql, {"ids": listed(ids)}) if ids else ())
        ]

    def export(self, sql: str, values: Mapping[str, Any], path: Path) -> None:
        """`query`, into a CSV file."""
        statement = f"COPY ({_ROWS} {sql}) TO $path (FORMAT csv, HEADER)"
        self._read(statement, {**values, "path": str(path.absolute())}, "")

    def _read(self, statement: str, values: Mapping[str, Any], field: str) -> list[tuple[Any, ...]]:
        columns = ({field: "JSON"} if field else {}) | _columns(self.score_names)
        sizes = list(_LINE_BYTES)
        while files := [file for file in self.files if file.exists() and file.stat().st_size]:
            source = {"files": [glob.escape(str(file)) for file in files], "columns": columns}

            try:
                return _run(
                    statement, {**values, **source, "tenant": self.tenant, "line_bytes": sizes[0]}
                )
            except (duckdb.IOException, duckdb.InvalidInputException) as error:
                if "maximum_object_size" in str(error) and len(sizes) > 1:
                    del sizes[0]
                elif all(file.exists() for file in files):  # Or else retention took one.
                    cause = str(error).splitlines()[0].partition("Error: ")[2].rstrip(".")
                    raise CalibrationError(f"Cannot use a file: {cause}.") from error
        return []


def is_one_of(column: str, name: str) -> str:
    """SQL that tests a column against the value `name`, which `listed` has made."""
    return f"{column} IN (SELECT unnest(string_split(${name}, chr(10))))"


def listed(items: Iterable[str]) -> str:
    """DuckDB takes one long text far faster than a long list."""
    return "\n".join(items)


def is_from(heads: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    """SQL that picks the requests that these heads scored, and its values."""
    names = request_heads()
    tests = (f"fingerprints.{head} IS NOT DISTINCT FROM ${head}" for head in names)
    return f"kind = 'request' AND {' AND '.join(tests)}", {head: heads.get(head) for head in names}


def _run(sql: str, values: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    with tempfile.TemporaryDirectory() as spill, duckdb.connect() as database:
        (threads,) = database.execute("SELECT current_setting('threads')").fetchall()[0]
        # Each thread has buffers of its own, so their number is bounded with the memory.
        threads = min(threads, 4) if values["line_bytes"] == _LINE_BYTES[0] else 1
        settings = {
            "threads": threads,
            "memory_limit": "1200MB",
            "temp_directory": spill,
            "preserve_insertion_order": False,
            "enable_progress_bar": False,
            "autoinstall_known_extensions": False,
        }
        for name, value in settings.items():
            database.execute(f"SET {name} = ?", [value])
        return database.execute(sql, dict(values)).fetchall()


def _files(place: Path) -> list[Path]:
    if place.is_dir():
        named = (path for path in place.rglob("*") if _FILE.fullmatch(path.name))
        files = [
            path for path in named if path.is_file() and path.parent.name != UPSTREAM_IDS_FOLDER
        ]
    elif place.is_file():
        files = [place]
    else:
        raise CalibrationError(f"{place} does not exist. Name a folder of decision logs.")
    if files and not any(map(_may_be_a_log, files)):
        raise CalibrationError(
            f"{files[0]}: This is not a log. Name the folder that `gate serve --log-dir` wrote, "
            "and give labels with --labels."
        )
    return files


def _may_be_a_log(path: Path) -> bool:
    """By its name or its start. What cannot be read at all is left for the query to explain."""
    if path.name.startswith(("decisions-", "feedback-")):
        return True
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except (OSError, EOFError, zlib.error):
        return True
    return not start.strip() or _ROW_KEY.search(start) is not None
