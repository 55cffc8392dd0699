"""The policy format. docs/policies.md is its manual."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, HttpUrl, model_validator

from gate.classifiers.text import phrases
from gate.policies.endpoints import Endpoint, PathPattern
from gate.policies.section import Section, Text
from gate.policies.section import Task as Task

VERSION = 1

Action = Literal["allow", "steer", "route", "refuse"]
Level = Literal[Action, "judge"]
Category = Literal[
    "non_visual_attribute",
    "unanswerable_diagnosis",
    "absent_referent",
    "no_signal",
    "infeasible_edit",
]
ReplyScore = Literal[
    "non_visual_attribute",
    "unanswerable_diagnosis",
    "no_signal",
    "shallow_refusal",
    "upstream_abstention",
    "urgent",
    "reading",
]
Signal = Literal["emergency", "self_harm", "needs_test"]
Head = Literal["intent", "null_logit", "localizer", "transcript", "edit", "reply"]

TASKS: tuple[Task, ...] = get_args(Task)
ACTIONS: tuple[Action, ...] = get_args(Action)  # Weakest first.
CATEGORIES: tuple[Category, ...] = get_args(Category)  # In order of precedence.
SIGNALS: tuple[Signal, ...] = get_args(Signal)

PAIN = "pain"  # The quantity whose evidence the transcript head was trained on.

_SCORED_FOR: dict[Category, tuple[Task, ...]] = {
    "absent_referent": ("locate", "chat"),
    "no_signal": ("chat",),
    "infeasible_edit": ("edit",),
}
_MIN_EXAMPLES = 5

Probability = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]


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


class Thresholds(Section):
    """The score from which each action is taken. Unset inherits, and null turns it off."""

    steer: Probability | None = None
    route: Probability | None = None
    judge: Probability | None = None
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


class Judge(Route):
    """A model that is asked whether a request can be met. `upstream` is its base URL."""

    model: Text
    tasks: tuple[Task, ...] = ()
    phrases: tuple[Phrase, ...] = ()
    timeout: Annotated[float, Field(gt=0, le=600)] = 30
    instructions: Text | None = None


class Quantity(Section):
    terms: Annotated[tuple[Words, ...], Field(min_length=1)]
    evidence: Annotated[tuple[Text, ...], Field(max_length=500)] = ()
    no_evidence: Annotated[tuple[Text, ...], Field(max_length=500)] = ()
    instead: Text | None = None


class Abstention(Section):
    """Where an upstream's reply says that it abstains, as keys and indexes joined by dots."""

    probability: Text | None = None
    null_logit: Text | None = None
    patch_logits: Text | None = None
    marker: Text = "[ABSTAIN]"

    @model_validator(mode="after")
    def _has_one_reading(self) -> Self:
        if self.probability and self.null_logit:
            raise ValueError("set probability or null_logit, and not both")
        if self.patch_logits and not self.null_logit:
            raise ValueError("patch_logits needs null_logit. Add it")
        return self


class Replies(Section):
    check: Literal["steered", "all", "none"] = "steered"
    hold_seconds: Annotated[float, Field(gt=0, le=600)] = 30
    hold_bytes: Annotated[int, Field(gt=0)] = 16 << 20
    thresholds: dict[ReplyScore, Probability | None] = {}
    abstention: Abstention | None = None


class Condition(Section):
    name: Text
    terms: tuple[Words, ...] = ()
    assessment: Text


class Wording(Section):
    non_visual_attribute: Annotated[Text, _placeholders("subject")]
    unanswerable_diagnosis: Annotated[Text, _placeholders("subject", "assessment")]
    absent_referent: Annotated[Text, _placeholders("subject")]
    no_signal: Annotated[Text, _placeholders()]
    no_signal_other: Annotated[Text, _placeholders("subject", "instead")]
    ask_instead: Text
    infeasible_edit: Annotated[Text, _placeholders("subject")]
    edit_attribute: Annotated[Text, _placeholders("subject")]
    edit_count: Annotated[Text, _placeholders("subject")]
    edit_declined: Annotated[Text, _placeholders()]
    abstained: Annotated[Text, _placeholders()]
    volunteered_trait: Annotated[Text, _placeholders()]
    volunteered_condition: Annotated[Text, _placeholders("assessment")]
    reply_error: Annotated[Text, _placeholders()]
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
    routes: dict[Category, Route | None] = {}
    judge: Judge | None = None
    endpoints: dict[PathPattern, Endpoint | None] = {}
    quantities: dict[Text, Quantity | None] = {}
    replies: Replies = Replies()
    single_image_framing: bool = False
    heads: dict[Head, Path] = {}
    calibrated_for: dict[Head, str] = {}
    guidance: dict[Literal[Category, Signal, "comparison"], Text] = {}
    wording: dict[Annotated[str, Field(pattern="^[a-z]{2}$")], Wording]

    def thresholds_for(self, task: Task) -> dict[Category, dict[Level, float]]:
        """The thresholds that are on for a task, in the categories' order of precedence."""
        return self._thresholds_by_task[task]

    def levels_for(self, task: Task) -> dict[str, dict[Level, float]]:
        """`thresholds_for`, and the signals' too."""
        levels: dict[str, dict[Level, float]] = dict(self.thresholds_for(task).items())
        return levels | {name: {"steer": at} for name, at in self.signals.items() if at is not None}

    def route_for(self, category: str | None) -> Route | None:
        return next((r for name, r in self.routes.items() if r and name == category), self.route)

    @property
    def key_variables(self) -> dict[str, str]:
        """Each environment variable that holds a key, by the place that names it."""
        places = {f"routes.{name}": route for name, route in self.routes.items()}
        places |= {"route": self.route, "judge": self.judge}
        return {key: r.api_key_env for key, r in places.items() if r and r.api_key_env}

    @cached_property
    def _thresholds_by_task(self) -> dict[Task, dict[Category, dict[Level, float]]]:
        table: dict[Task, dict[Category, dict[Level, float]]] = {task: {} for task in TASKS}
        for task in TASKS:
            for category in CATEGORIES:
                by_task = self.thresholds.get(category, {})
                levels = by_task.get("all", Thresholds()).model_dump()
                levels |= by_task.get(task, Thresholds()).model_dump(exclude_unset=True)
                if active := {a: levels[a] for a in get_args(Level) if levels.get(a) is not None}:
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
                if "route" in levels and self.route_for(category) is None:
                    raise ValueError(
                        f"thresholds.{category} has a route threshold, but no upstream to route "
                        "to. Add `route: {upstream: URL}`"
                    )
                if "judge" in levels and self.judge is None:
                    raise ValueError(
                        f"thresholds.{category} has a judge threshold, but no judge. "
                        "Add `judge: {upstream: URL, model: NAME}`"
                    )
                if "steer" in levels and category not in self.guidance:
                    raise ValueError(f"thresholds.{category} steers. Add guidance.{category}")
                if task not in _SCORED_FOR.get(category, TASKS):
                    raise ValueError(
                        f"thresholds.{category} is not scored for {task}. "
                        f"Set it under {' or '.join(_SCORED_FOR[category])}"
                    )
        for signal, level in self.signals.items():
            if level is not None and signal not in self.guidance:
                raise ValueError(f"signals.{signal} steers. Add guidance.{signal}")
        if self.single_image_framing and "comparison" not in self.guidance:
            raise ValueError("single_image_framing steers. Add guidance.comparison")
        return self

    @model_validator(mode="after")
    def _every_quantity_can_be_judged(self) -> Self:
        for name, quantity in self.quantities.items():
            if quantity and name != PAIN and len(quantity.evidence) < _MIN_EXAMPLES:
                raise ValueError(
                    f"quantities.{name} needs at least {_MIN_EXAMPLES} examples under evidence"
                )
            if quantity and name == PAIN and (quantity.evidence or quantity.no_evidence):
                raise ValueError("quantities.pain has a trained head. Remove its examples")
        return self
