"""Reads `lexicon.yaml`: numbers and attributes."""

import re
from functools import cache, cached_property
from pathlib import Path

import yaml
from pydantic import BaseModel

# Chinese has no spaces, so each character is a word, and an attribute's name is looked up whole.
WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+(?:[-.'][^\W\u4e00-\u9fff]+)*")

_PLURALS = {"person": "people", "sheep": "sheep", "knife": "knives", "mouse": "mice"}


class Lexicon(BaseModel):
    numbers: dict[int, str]
    indefinite: frozenset[str]
    attributes: dict[str, dict[str, str]]

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {word: value for value, words in self.numbers.items() for word in words.split()}

    @cached_property
    def attribute_of(self) -> dict[str, str]:
        kinds = self.attributes.values()
        return {w: name for kind in kinds for name, words in kind.items() for w in words.split()}

    @cached_property
    def attribute_names(self) -> list[str]:
        return [name for kind in self.attributes.values() for name in kind]

    def rivals(self, attribute: str) -> list[str]:
        kind = next(kind for kind in self.attributes.values() if attribute in kind)
        return [name for name in kind if name != attribute]


def plural(name: str) -> str:
    """Of a class of things, in English."""
    return _PLURALS.get(name, name + ("es" if name.endswith(("s", "ch", "sh")) else "s"))


@cache
def lexicon() -> Lexicon:
    return Lexicon.model_validate(yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes()))
