"""Prints tables and notes. Whatever came from a file stays text."""

from collections.abc import Iterable

from rich import box
from rich import table as rich_table
from rich.console import Console
from rich.text import Text

from gate.calibration.reports.tables import Table

_PIPED_WIDTH = 160


def show(tables: Iterable[Table], notes: Iterable[str], headline: str) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    for table in tables:
        console.print(_text(table.title), style="bold", soft_wrap=True)
        grid = rich_table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in table.header:
            grid.add_column(heading, overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        console.print(grid, "")
    for note in notes:
        console.print(_text(f"- {note}"), soft_wrap=True)
    console.print(_text(f"\n{headline}"), style="bold", soft_wrap=True)


def _text(words: str) -> Text:
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in words))
