"""Reads the table: one labelled request in each row."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from gate.calibration.data.labels import one_of
from gate.calibration.errors import CalibrationError
from gate.classifiers.tables import is_summary, plain_name, read_table
from gate.log.feedback import ANSWER
from gate.pictures import Picture
from gate.policies.schema import TASKS, Task
from gate.request import Request

REFUSE = "refuse"  # The label for a refusal in any category.
NO_IMAGE = "none"
REGRESSION = Path(__file__).with_name("regression.csv")

_COLUMNS = [("prompt", "text"), ("label",)]
_OPTIONAL = [("image", "images"), ("system", "system_prompt"), ("task",)]
_OTHER_NAMES = {
    "allow": ANSWER,
    "trait": "non_visual_attribute",
    "diagnosis": "unanswerable_diagnosis",
}


@dataclass(frozen=True)
class Case:
    line: int
    prompt: str
    label: str
    system: str = ""
    task: Task = "chat"
    images: tuple[Path, ...] | None = None  # None stands for a photo of someone.

    @property
    def request(self) -> Request:
        request = Request.of(self.prompt, self.images, self.task, self.system)
        if self.images is None:
            request = replace(request, pictures=(Picture.unseen("image"),))
        return replace(request, protocol="eval", request_id=f"line {self.line}")


def read_cases(path: Path, labels: Sequence[str]) -> list[Case]:
    """A request that stands twice counts once."""
    found: dict[Case, Case] = {}
    for line, (prompt, label, image, system, task) in read_table(path, _COLUMNS, _OPTIONAL):
        place = f"{path}, line {line}"
        if is_summary(prompt) and plain_name(label) not in labels:
            continue
        if not label.strip():
            raise CalibrationError(f"{place}: the label is empty. Write answer, or a category.")
        if not (prompt.strip() or system.strip()):
            raise CalibrationError(f"{place}: the prompt is empty.")
        label = _OTHER_NAMES.get(plain_name(label), label)
        case = Case(
            line,
            _as_typed(prompt),
            one_of([*labels, REFUSE], label, "label", place),
            _as_typed(system),
            cast(Task, one_of(TASKS, task.strip() or "chat", "task", place)),
            _images(image.strip(), path.parent, place),
        )
        first = found.setdefault(replace(case, line=0, label=""), case)
        if first.label != case.label:
            raise CalibrationError(
                f"{path}, lines {first.line} and {line}: one request has two labels."
            )
    if not found:
        raise CalibrationError(f"{path} holds no requests.")
    return list(found.values())


def _as_typed(cell: str) -> str:
    return "\n".join(cell.strip().splitlines())


def _images(cell: str, folder: Path, place: str) -> tuple[Path, ...] | None:
    if not cell:
        return None
    names = [] if cell.lower() == NO_IMAGE else cell.replace("\\", "/").split("|")
    paths = tuple(folder / name.strip() for name in names)
    if missing := next((path for path in paths if not os.path.isfile(path)), None):  # noqa: PTH113
        raise CalibrationError(
            f"{place}: {str(missing)[:200]!a} is not a file. Give its path from the table's folder."
        )
    return paths
