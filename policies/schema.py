"""The policy format. docs/policies.md is its manual."""

import hashlib
import json
from collections.abc import Callable, Container
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from gate.classifiers.heads.edit.head import Check
from gate.classifiers.heads.intent.labels import SIGNALS as SIGNALS
from gate.classifiers.heads.registry import head_names
from gate.classifiers.own_categories.fitting import EXAMPLES, Examples
from gate.classifiers.text import phrases
from gate.policies.categories import CATEGORIES, category_names, people_categories
from gate.policies.endpoints import Endpoint, PathPattern
from gate.policies.errors import suggest
from gate.policies.own_categories import MAX_CATEGORIES, THRESHOLD, OwnCategory, OwnName
from gate.policies.section import TASKS as TASKS
from gate.policies.section import Origin, Section, Text, Words, one_of
from gate.policies.section import Task as Task
from gate.policies.templates import Wording
from gate.policies.tenants import HeaderName, Tenant, TenantName, check_apart

VERSION = 1

Action = Literal["allow", "steer", "route", "refuse"]
Level = Literal[Action, "judge"]

ACTIONS: tuple[Action, ...] = get_args(Action)  # Weakest first.
PAIN = "pain"  # The quantity whose evidence the transcript head was trained on.

_MIN_EXAMPLES = 5


def _reply_scores() -> list[str]:
    own = (name for category in CATEGORIES for name in category.reply_scores)
    return [*own, "upstream_abstention", "urgent", "reading"]


def _or_own_category(names: Callable[[], list[str]]) -> AfterValidator:
    """Where `categories` has a mistake itself, its names are not known, and any passes."""

    def check(name: str, info: ValidationInfo) -> str:
        if name not in (known := [*names(), *info.data.get("categories", (name,))]):
            raise ValueError(f"{name!r} is unknown. {suggest(name, known)}")
        return name

    return AfterValidator(check)


def _can_be_filled(wording: Wording, info: ValidationInfo) -> Wording:
    if "categories" in info.data:
        wording.check_templates(info.data["categories"])
    return wording


CategoryName = Annotated[str, _or_own_category(category_names)]
HeadName = Annotated[str, one_of(head_names)]
Fingerprinted = Annotated[str, one_of(lambda: [*head_names(), EXAMPLES])]
SignalName = Annotated[str, one_of(lambda: SIGNALS)]
ReplyScore = Annotated[str, one_of(_reply_scores)]
GuidanceKey = Annotated[
    str, _or_own_category(lambda: [*category_names(), *SIGNALS, "comparison", "portrait"])
]
Probability = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]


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
    upstream: Origin
    model: Text | None = None
    api_key_env: Text | None = None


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
    streams: Literal["live", "held"] = "live"
    keep_alive_seconds: Annotated[float, Field(gt=0, le=600)] = 2
    hold_seconds: Annotated[float, Field(gt=0, le=600)] = 30
    hold_bytes: Annotated[int, Field(gt=0)] = 16 << 20
    thresholds: dict[ReplyScore, Probability | None] = {}
    abstention: Abstention | None = None


class Pictures(Section):
    """The score from which each holds. With `shows_person` at 0, chat looks at no image.

    The defaults are here and not in the default pack, so a policy that stands alone has them too.
    """

    shows_person: Probability = 0.3
    shows_scan: Probability = 0.3
    shows_portrait: Probability = 0.15
    appeals_to_looks: Probability = 0.15
    mental_condition: Probability = 0.5


class Edits(Section):
    checks: tuple[Check, ...] = ("missing", "attribute")


class Refusals(Section):
    style: Literal["native", "message", "error"] = "native"
    reference: bool = False
    remember_seconds: Annotated[float, Field(ge=0, le=86_400)] = 900


class Policy(Section):
    version: int = VERSION
    description: str = ""
    # Before the sections that may name them.
    categories: Annotated[dict[OwnName, OwnCategory | None], Field(max_length=MAX_CATEGORIES)] = {}
    thresholds: dict[CategoryName, dict[Task | Literal["all"], Thresholds]] = {}
    signals: dict[SignalName, Probability | None] = {}
    pictures: Pictures = Pictures()
    edits: Edits = Edits()
    always_refuse: tuple[Phrase, ...] = ()
    always_allow: tuple[Phrase, ...] = ()
    on_error: Literal["refuse", "allow"] = "refuse"
    unknown_content: Literal["forward", "reject"] = "forward"
    route: Route | None = None
    routes: dict[CategoryName, Route | None] = {}
    judge: Judge | None = None
    endpoints: dict[PathPattern, Endpoint | None] = {}
    quantities: dict[Text, Quantity | None] = {}
    replies: Replies = Replies()
    refusals: Refusals = Refusals()
    single_image_framing: bool = False
    heads: dict[HeadName, Path] = {}
    calibrated_for: dict[Fingerprinted, str] = {}
    guidance: dict[GuidanceKey, Text] = {}
    wording: dict[
        Annotated[str, Field(pattern="^[a-z]{2}$")],
        Annotated[Wording, AfterValidator(_can_be_filled)],
    ]
    tenants: dict[TenantName, Tenant | None] = {}
    tenant_header: HeaderName | None = None

    @cached_property
    def own_categories(self) -> dict[str, OwnCategory]:
        """Those that are on."""
        return {name: each for name, each in self.categories.items() if each}

    @cached_property
    def examples(self) -> dict[str, Examples]:
        return {name: each.examples for name, each in self.own_categories.items()}

    @cached_property
    def category_names(self) -> list[str]:
        """In order of precedence."""
        return [*category_names(), *self.own_categories]

    @cached_property
    def people_categories(self) -> list[str]:
        own = (name for name, each in self.own_categories.items() if each.is_about_people)
        return [*people_categories(), *own]

    def guidance_for(self, name: str) -> str | None:
        own = self.own_categories.get(name)
        return self.guidance.get(name, own.guidance if own else None)

    def thresholds_for(self, task: Task) -> dict[str, dict[Level, float]]:
        """The thresholds that are on for a task, in the categories' order of precedence."""
        return self._thresholds_by_task[task]

    def levels_for(self, task: Task) -> dict[str, Any]:
        """`thresholds_for`, and the signals'."""
        signals = {name: {"steer": at} for name, at in self.signals.items() if at is not None}
        return {**self.thresholds_for(task), **signals}

    @property
    def reply_levels(self) -> dict[str, Any]:
        return {name: at for name, at in self.replies.thresholds.items() if at is not None}

    def picture_levels(self, scored: Container[str]) -> dict[str, Any]:
        return {name: {"holds": at} for name, at in self.pictures if name in scored}

    def route_for(self, category: str | None) -> Route | None:
        return next((r for name, r in self.routes.items() if r and name == category), self.route)

    @property
    def key_variables(self) -> dict[str, str]:
        """Each environment variable that holds a key, by the place that names it."""
        places = {f"routes.{name}": route for name, route in self.routes.items()}
        places |= {"route": self.route, "judge": self.judge}
        return {key: r.api_key_env for key, r in places.items() if r and r.api_key_env}

    @cached_property
    def _thresholds_by_task(self) -> dict[Task, dict[str, dict[Level, float]]]:
        table: dict[Task, dict[str, dict[Level, float]]] = {task: {} for task in TASKS}
        for task in TASKS:
            for category in self.category_names:
                by_task = self.thresholds.get(category, {})
                levels = {"refuse": THRESHOLD} if category in self.categories else {}
                for key in ("all", task):
                    levels |= by_task.get(key, Thresholds()).model_dump(exclude_unset=True)
                if active := {a: levels[a] for a in get_args(Level) if levels.get(a) is not None}:
                    table[task][category] = active
        return table

    @cached_property
    def fingerprint(self) -> str:
        apart = {"description", "thresholds", "heads", "tenants", "tenant_header"}
        content = self.model_dump(mode="json", exclude=apart)
        content["thresholds"] = self._thresholds_by_task
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]

    @field_validator("tenants")
    @classmethod
    def _are_apart(cls, tenants: dict[str, Tenant | None]) -> dict[str, Tenant | None]:
        check_apart({name: each for name, each in tenants.items() if each})
        return tenants

    @model_validator(mode="after")
    def _every_action_can_be_taken(self) -> Self:
        scored_for = {category.name: category.tasks for category in CATEGORIES}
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
                if category in self.categories:  # It has wording and guidance, for every task.
                    continue
                if {"refuse", "judge"} & {*levels} and category not in self.wording["en"].templates:
                    raise ValueError(f"thresholds.{category} refuses. Add wording.en.{category}")
                if "steer" in levels and category not in self.guidance:
                    raise ValueError(f"thresholds.{category} steers. Add guidance.{category}")
                if task not in scored_for[category]:
                    raise ValueError(
                        f"thresholds.{category} is not scored for {task}. "
                        f"Set it under {' or '.join(scored_for[category])}"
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
