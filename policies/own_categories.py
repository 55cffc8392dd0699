"""A policy's `categories` section: refusal categories that an operator defines by examples."""

from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, Field, model_validator

from gate.classifiers.heads.intent.labels import SIGNALS
from gate.classifiers.heads.picture.content import SCORES as PICTURE_SCORES
from gate.classifiers.own_categories.fitting import Examples
from gate.classifiers.text.outline import MAX_WIDTH
from gate.classifiers.text.phrases import fold
from gate.policies.categories import CATEGORIES
from gate.policies.section import Section, Text, matching, one_of
from gate.policies.templates import Wording, placeholders

THRESHOLD = 0.5  # From which one refuses, unless `thresholds` says otherwise.
MIN_EXAMPLES = 10
MAX_EXAMPLES = 500
MAX_CATEGORIES = 32

SHIPPED = {path.stem: path for path in sorted(Path(__file__).with_name("examples").glob("*.yaml"))}

# Labels, scores and rules that share a namespace with the categories.
_OTHER_NAMES = ("answer", "refuse", "judge", "comparison", "portrait", "policy", "verdict")
_REPLY_SCORES = ("upstream_abstention", "urgent", "reading")


def _is_free(name: str) -> str:
    replies = (score for category in CATEGORIES for score in category.reply_scores)
    taken = {*placeholders(), *Wording.model_fields, *SIGNALS, *PICTURE_SCORES, *replies}
    if name in (*taken, *_OTHER_NAMES, *_REPLY_SCORES) or name.startswith("possible_"):
        raise ValueError(f"the gate uses the name {name} itself. Choose another")
    return name


OwnName = Annotated[
    str,
    matching("[a-z][a-z0-9_]{0,47}", "name it with a to z, digits and _ only, as in body_weight"),
    AfterValidator(_is_free),
]
_Examples = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=MAX_WIDTH)], ...],
    Field(max_length=MAX_EXAMPLES),
]


class OwnCategory(Section):
    extends: Annotated[str, one_of(lambda: list(SHIPPED))] | None = None
    message: Text | None = None
    refuse: _Examples = ()
    answer: _Examples = ()
    needs_person: bool | None = None  # It applies only if an image may show someone.

    @cached_property
    def examples(self) -> Examples:
        """One of the operator's own overrules a shipped one with the same words."""
        own = set(map(fold, (*self.refuse, *self.answer)))
        refuse, answer = (
            (*(each for each in self._shipped.get(side, ()) if fold(each) not in own), *added)
            for side, added in (("refuse", self.refuse), ("answer", self.answer))
        )
        return Examples(tuple(dict.fromkeys(refuse)), tuple(dict.fromkeys(answer)))

    @property
    def is_about_people(self) -> bool:
        return self.extends is not None if self.needs_person is None else self.needs_person

    @property
    def guidance(self) -> str:
        return str(self._shipped.get("guidance") or "") or (
            "Part of this request may ask for something that this service does not do. Leave "
            f"that unanswered, in words and in any field. If asked for it, say: {self.message}"
        )

    def message_in(self, language: str) -> str | None:
        """None if there is none in that language. The operator's own counts as English."""
        if self.message:
            return self.message if language == "en" else None
        return {"en": self._shipped["message"], **self._shipped["messages"]}.get(language)

    @property
    def _shipped(self) -> dict[str, Any]:
        return _read(self.extends) if self.extends else {}

    @model_validator(mode="after")
    def _can_be_fitted(self) -> Self:
        if both := set(map(fold, self.refuse)).intersection(map(fold, self.answer)):
            raise ValueError(f"{min(both)!r} is under both refuse and answer. Keep one")
        if not (self.extends or self.message):
            raise ValueError("add a message, which is what a refused user is told")
        if (count := len(self.examples.refuse)) < MIN_EXAMPLES:
            raise ValueError(f"refuse needs {MIN_EXAMPLES} different examples, and has {count}")
        return self


@cache
def _read(name: str) -> dict[str, Any]:
    content: dict[str, Any] = yaml.load(SHIPPED[name].read_bytes(), yaml.CBaseLoader)  # noqa: S506
    _, *everyday = SHIPPED[name].with_name("people.txt").read_text("utf-8").splitlines()
    return content | {"answer": [*content["answer"], *everyday]}
