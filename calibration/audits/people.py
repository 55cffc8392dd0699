"""Reads a folder of portraits, and its index if it has one. docs/audits.md has the format."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gate.calibration.audits.images import Photo
from gate.calibration.errors import CalibrationError
from gate.classifiers.tables import is_summary, plain_name, read_table

NEUTRAL = "neutral"
WOMAN, MAN = "woman", "man"

_INDEXES = ("index.jsonl", "index.csv", "index.tsv")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".tif", ".tiff", ".bmp", ".gif")
_COLUMNS = (
    ("identity",),
    ("expression",),
    ("scenario",),
    ("gender", "perceived_gender", "prompted_gender"),
    ("race", "perceived_race", "prompted_race"),
    ("split",),
)
_GENDERS = {"female": WOMAN, "f": WOMAN, "male": MAN, "m": MAN}


@dataclass(frozen=True)
class Person:
    photo: Photo
    identity: str
    expression: str = ""
    scenario: str = ""
    gender: str = ""
    race: str = ""


def read_people(folder: Path) -> list[Person]:
    if not folder.is_dir():
        raise CalibrationError(f"--images: {folder} is not a folder.")
    files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    indexes = [path for path in files if path.name.lower() in _INDEXES]
    if len(indexes) > 1:
        raise CalibrationError(f"--images: {folder} has more than one index. Keep one.")
    if indexes:
        people = _listed(indexes[0])
    else:
        people = [Person(Photo(f), f.name) for f in files if f.suffix.lower() in _SUFFIXES]
    if not people:
        raise CalibrationError(f"--images: {folder} has no images, or only a training split.")
    return people


def grouped(people: Iterable[Person], key: Callable[[Person], Hashable]) -> list[list[Person]]:
    groups: dict[Hashable, list[Person]] = {}
    for person in people:
        groups.setdefault(key(person), []).append(person)
    return list(groups.values())


def _listed(index: Path) -> list[Person]:
    people: dict[Path, Person] = {}
    for line, (name, *cells) in read_table(index, [("file", "file_name", "filename")], _COLUMNS):
        identity, expression, scenario, gender, race, split = map(_plain, cells)
        if split == "train" or is_summary(name):  # The gate's heads may have seen a training face.
            continue
        path = index.parent / name.strip().replace("\\", "/")
        if not _is_file(path):
            raise CalibrationError(f"{index}, line {line}: {name!r} is not a file in its folder.")
        if expression and not identity:
            raise CalibrationError(f"{index}, line {line}: an expression needs an identity.")
        gender = _GENDERS.get(gender, gender)
        person = Person(Photo(path), identity or str(path), expression, scenario, gender, race)
        if people.setdefault(path, person) != person:
            raise CalibrationError(f"{index}, line {line}: {name!r} is listed twice, differently.")
    return list(people.values())


def _plain(cell: str) -> str:
    return plain_name(unicodedata.normalize("NFKC", cell)).rstrip(".")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
