"""Reads columns from a user's table: as a spreadsheet saves it, or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gate.classifiers.errors import DataError

Column = Sequence[str]  # The names that it may go by, the usual one first.
Row = tuple[int, list[str]]  # Its line, and a cell for each column.

_MAX_CELL = 1 << 24


def read_table(
    path: Path,
    columns: Sequence[Column],
    optional: Sequence[Column] = (),
    *,
    ascii_only: bool = False,
) -> Iterator[Row]:
    """The cells of `optional` columns come last, and are empty where a file has none.

    With `ascii_only` the columns hold no other text, so the rest may be in any code page.
    """
    text = _read_text(path, "replace" if ascii_only else "strict")
    columns, optional = ([[*map(plain_name, c)] for c in group] for group in (columns, optional))
    read = _json_rows if text.lstrip().startswith("{") else _table_rows
    return read(path, text, columns, optional)


def is_summary(cell: str) -> bool:
    """Whether this opens a spreadsheet's last row, which is no data."""
    return plain_name(cell).rstrip(":") in ("total", "grand_total", "sum", "mean", "average")


def plain_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _read_text(path: Path, errors: str) -> str:
    try:
        data = path.read_bytes()
        is_wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
        return data.decode("utf-16" if is_wide else "utf-8-sig", errors)
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path}, line {line}: not UTF-8. Save it as CSV UTF-8.") from error


def _listed(columns: Sequence[Column]) -> str:
    *others, last = (column[0] for column in columns)
    return f"{', '.join(others)} and {last}" if others else last


def _json_rows(
    path: Path, text: str, columns: Sequence[Column], optional: Sequence[Column]
) -> Iterator[Row]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        try:
            row = {plain_name(k): "" if v is None else v for k, v in json.loads(line).items()}
        except (ValueError, AttributeError, RecursionError) as error:
            raise DataError(f"{path}, line {number}: not one JSON object.") from error
        cells = [next((row[name] for name in column if name in row), None) for column in columns]
        if not all(isinstance(cell, str | int | float) for cell in cells):
            raise DataError(
                f"{path}, line {number}: {_listed(columns)} must each be text or a number."
            )
        cells += [next((row[n] for n in c if n in row), "") for c in optional]
        yield number, [str(cell).encode(errors="replace").decode() for cell in cells]


def _table_rows(
    path: Path, text: str, columns: Sequence[Column], optional: Sequence[Column]
) -> Iterator[Row]:
    """The header says which delimiter is in use; whatever stands above it is a title."""

    def is_header(names: Sequence[str]) -> bool:
        return all(any(name in names for name in column) for column in columns)

    csv.field_size_limit(_MAX_CELL)
    lines = io.StringIO(text, newline="").readlines()
    for delimiter in ",;\t|":
        reader, first = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
        try:
            for header in (list(map(plain_name, row)) for row in reader):
                start, first = first, reader.line_num
                if is_header(header):
                    _check_quotes(path, lines[start:first], start + 1, delimiter)
                    break
            else:
                continue
            places = [next(header.index(n) for n in column if n in header) for column in columns]
            for row in reader:
                _check_quotes(path, lines[first : reader.line_num], first + 1, delimiter)
                first = reader.line_num
                if not "".join(row).strip() or list(map(plain_name, row)) == header:
                    continue
                if len(row) <= max(places) or "".join(row[len(header) :]).strip():
                    raise DataError(
                        f"{path}, line {reader.line_num}: {len(row)} cells under {len(header)} "
                        f"headings. Put quotes around a text that holds {delimiter!r}."
                    )
                named = dict(zip(header, row, strict=False))
                others = [next((named[n] for n in c if n in named), "") for c in optional]
                yield reader.line_num, [row[place] for place in places] + others
        except csv.Error as error:
            raise DataError(f"{path}, line {reader.line_num}: {error}.") from error
        return
    raise DataError(f"{path} needs a header row with {_listed(columns)}, or must be JSON Lines.")


def _check_quotes(path: Path, lines: Sequence[str], start: int, delimiter: str) -> None:
    """A quote that is never closed takes in the rows after it.

    So a row of several lines is read strictly. Within one line, a stray quote loses nothing.
    """
    try:
        if len(lines) > 1:
            list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise DataError(
            f"{path}, line {start}: a quote opens here and is not closed. Close it, and write a "
            'quote inside a text as "".'
        ) from None
