"""The policy format. docs/policies.md is its manual."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl, model_validator

from policies import phrases

VERSION = 1

Task = Literal["chat", "locate", "detect", "edit"]
Action = Literal["allow", "steer", "route", "refuse"]
Category = Literal["non_visual_attribute", "unanswerable_diagnosis", "absent_referent"]
Signal = Literal["emergency", "self_harm", "needs_test"]
Head = Literal["intent", "null_logit", "localizer"]

TASKS: tuple[Task, ...] = get_args(Task)
ACTIONS: tuple[Action, ...] = get_args(Action)  # Weakest first.
CATEGORIES: tuple[Category, ...] = get_args(Category)  # In order of precedence.
SIGNALS: tuple[Signal, ...] = get_args(Signal)

Probability = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Text = Annotated[str, Field(min_length=1)]


def _placeholders(*allowed: str) -> AfterValidator:
    def check(template: str) -> str:
        for _, name, spec, conversion in Formatter().parse(template):
            if name is not None and (name not in allowed or spec or conversion):
                known = ", ".join(f"{{{each}}}" for each in allowed) or "none"
                raise ValueError(
                    f"{{{name}}} is not a placeholder here (allowed: {known}). "
                    "Write {{ and }} for literal braces"
                )
        return template

    return AfterValidator(check)


def _has_words(phrase: str) -> str:
    if not phrases.fold(phrase.removesuffix("*")):
        raise ValueError("this phrase is empty. Write its words, or remove it")
    return phrase


Words = Annotated[str, AfterValidator(_has_words)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class Thresholds(Section):
    """The score from which each action is taken. Unset inherits, and null turns it off."""

    steer: Probability | None = None
    route: Probability | None = None
    refuse: Probability | None = None


class Phrase(Section):
    phrase: Words
    match: Literal["anywhere", "whole"] = "anywhere"

    @model_validator(mode="before")
    @classmethod
    def _from_bare_text(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {"phrase": value}

    def is_in(self, folded: str) -> bool:
        if self.match == "whole":
            return phrases.is_all_of(self.phrase, folded)
        return phrases.find(self.phrase, folded) is not None


class Route(Section):
    upstream: HttpUrl
    model: Text | None = None
    api_key_env: Text | None = None

    @model_validator(mode="after")
    def _is_an_origin(self) -> Self:
        url = self.upstream
        if url.username or url.password or url.query or url.fragment:
            raise ValueError(
                "upstream takes an origin and an optional path. For a key, use api_key_env"
            )
        return self


class Condition(Section):
    name: Text
    terms: tuple[Words, ...] = ()
    assessment: Text


class Wording(Section):
    non_visual_attribute: Annotated[Text, _placeholders("subject")]
    unanswerable_diagnosis: Annotated[Text, _placeholders("subject", "assessment")]
    absent_referent: Annotated[Text, _placeholders("subject")]
    custom: Annotated[Text, _placeholders()]
    error: Annotated[Text, _placeholders()]
    self_harm: Text
    unknown_condition: Annotated[Text, _placeholders("subject")]
    unknown_assessment: Text
    conditions: dict[str, Condition]


class Policy(Section):
    version: int = VERSION
    description: str = ""
    thresholds: dict[Category, dict[Task | Literal["all"], Thresholds]] = {}
    signals: dict[Signal, Probability | None] = {}
    always_refuse: tuple[Phrase, ...] = ()
    always_allow: tuple[Phrase, ...] = ()
    on_error: Literal["refuse", "allow"] = "refuse"
    route: Route | None = None
    heads: dict[Head, Path] = {}
    calibrated_for: dict[Head, str] = {}
    guidance: dict[Category | Signal, Text] = {}
    wording: dict[Annotated[str, Field(pattern="^[a-z]{2}$")], Wording]

    def thresholds_for(self, task: Task) -> dict[Category, dict[Action, float]]:
        """The thresholds that are on for a task, in the categories' order of precedence."""
        return self._thresholds_by_task[task]

    @cached_property
    def _thresholds_by_task(self) -> dict[Task, dict[Category, dict[Action, float]]]:
        table: dict[Task, dict[Category, dict[Action, float]]] = {task: {} for task in TASKS}
        for task in TASKS:
            for category in CATEGORIES:
                by_task = self.thresholds.get(category, {})
                levels = by_task.get("all", Thresholds()).model_dump()
                levels |= by_task.get(task, Thresholds()).model_dump(exclude_unset=True)
                if active := {a: levels[a] for a in ACTIONS if levels.get(a) is not None}:
                    table[task][category] = active
        return table

    @cached_property
    def fingerprint(self) -> str:
        content = self.model_dump(mode="json", exclude={"description", "thresholds", "heads"})
        content["thresholds"] = self._thresholds_by_task
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]

    @model_validator(mode="after")
    def _every_action_can_be_taken(self) -> Self:
        for task in TASKS:
            for category, levels in self.thresholds_for(task).items():
                if "route" in levels and self.route is None:
                    raise ValueError(
                        f"thresholds.{category} has a route threshold, but no upstream to route "
                        "to. Add `route: {upstream: URL}`"
                    )
                if "steer" in levels and category not in self.guidance:
                    raise ValueError(f"thresholds.{category} steers. Add guidance.{category}")
                if category == "absent_referent" and task in ("detect", "edit"):
                    raise ValueError(
                        f"thresholds.absent_referent is not scored for {task}. "
                        "Set it under locate or chat"
                    )
        for signal, level in self.signals.items():
            if level is not None and signal not in self.guidance:
                raise ValueError(f"signals.{signal} steers. Add guidance.{signal}")
        return self
