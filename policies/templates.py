"""A policy's `wording` section: the refusals of one language."""

from collections.abc import Iterable
from string import Formatter
from typing import Annotated

from pydantic import ConfigDict, Field, ValidationError
from pydantic_core import InitErrorDetails

from gate.classifiers.heads.intent.labels import TOPICS
from gate.policies.categories import CATEGORIES
from gate.policies.section import Section, Text, Words, one_of

_FOR_ANY_CATEGORY: dict[str, tuple[str, ...]] = {
    "abstained": (),
    "custom": (),
    "error": (),
    "reply_error": (),
    "unknown_condition": ("subject",),
    "user_asked": ("subject",),
    "user_sought": ("subject",),
    "application_asked": ("subject",),
    "emergency": (),
    "abuse": (),
    "no_guess": (),
    "reference": ("reference",),
    "medical_image": ("subject", "asked", "assessment"),
}

# What a refusal names when the head cannot tell the kind of trait or of condition.
ANY_TOPIC = {"non_visual_attribute": "trait", "unanswerable_diagnosis": "condition"}

Topic = Annotated[
    str, one_of(lambda: [name for key, own in TOPICS.items() for name in (ANY_TOPIC[key], *own)])
]


def placeholders() -> dict[str, tuple[str, ...]]:
    """Each template's name, with what it may hold in braces."""
    found = dict(_FOR_ANY_CATEGORY)
    for category in CATEGORIES:
        found |= {category.name: category.placeholders, **category.other_templates}
    return found


class Condition(Section):
    name: Text
    terms: tuple[Words, ...] = ()
    assessment: Text


class Wording(Section):
    """Its other keys are templates."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Text]

    ask_instead: Text
    self_harm: Text
    unknown_assessment: Text
    conditions: dict[str, Condition]
    topics: dict[Topic, Text] = Field(default_factory=dict)

    @property
    def templates(self) -> dict[str, str]:
        return self.__pydantic_extra__

    def check_templates(self, own_categories: Iterable[str]) -> None:
        known = placeholders() | dict.fromkeys(own_categories, ())
        mistakes: list[InitErrorDetails] = []
        for name, text in self.templates.items():
            try:
                _check_placeholders(text, known[name])
            except KeyError:
                mistakes.append({"type": "extra_forbidden", "loc": (name,), "input": text})
            except ValueError as error:
                mistakes.append(
                    {"type": "value_error", "loc": (name,), "input": text, "ctx": {"error": error}}
                )
        if mistakes:
            raise ValidationError.from_exception_data("Wording", mistakes)


def _check_placeholders(template: str, allowed: tuple[str, ...]) -> None:
    for _, name, spec, conversion in Formatter().parse(template):
        if name is not None and (name not in allowed or spec or conversion):
            known = ", ".join(f"{{{each}}}" for each in allowed) or "none"
            raise ValueError(
                f"{{{name}}} is not a placeholder here (allowed: {known}). "
                "Write {{ and }} for literal braces"
            )
