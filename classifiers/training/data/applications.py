"""Reads public system prompts, schemas, prompts and prose of real applications. All harmless."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from gate.classifiers.inputs import OutputField
from gate.classifiers.text import schemas
from gate.classifiers.training.data.ordinary import Row, read_rows, row_key

_TUNING_SHARE = 0.15


class Document(Row):
    system: str = ""
    output_schema: Any = Field(None, alias="schema")
    schema_kind: str = ""

    def output_fields(self) -> Iterator[OutputField]:
        if self.schema_kind != "tools":
            yield from schemas.of_schema(self.output_schema)
            return
        for tool in self.output_schema:
            name, description = tool["name"], tool.get("description", "")
            yield from schemas.of_tool(name, description, tool["parameters"], is_required=False)


def read_documents(folder: Path, split: str) -> list[tuple[str, Document]]:
    """Each with the name of its set. A share of `train` is never trained on, and is `tune`."""
    return [(name, row) for name, row in read_rows(folder, Document) if _split(row) == split]


def _split(row: Document) -> str | None:
    share = int(row_key(row.text or str(row.output_schema)), 16) % 1000 / 1000
    return "tune" if row.split == "train" and share < _TUNING_SHARE else row.split
