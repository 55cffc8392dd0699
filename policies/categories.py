"""Every category of refusal. The schema, the log, calibration and the console read this list."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.policies.section import TASKS, Task


@dataclass(frozen=True, kw_only=True)
class Category:
    name: str  # Also of its score, its label and its refusal's template.
    evidence: str  # The key of a decision's `evidence` for the words that were asked about.
    tasks: tuple[Task, ...] = TASKS  # Those for which it is scored.
    placeholders: tuple[str, ...] = ("subject",)
    other_templates: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    needs_pixels: bool = False  # Its score is left out where it could not change the verdict.
    is_about_people: bool = False
    reply_scores: tuple[str, ...] = ()  # Those of a reply that have it replaced under this name.
    default_for: Task | None = None  # When another model declines such a task and gives no reason.


# In order of precedence.
CATEGORIES: list[Category] = [
    Category(
        name="non_visual_attribute",
        evidence="attribute",
        placeholders=("subject", "asked"),
        other_templates={"volunteered_trait": ()},
        is_about_people=True,
        reply_scores=("non_visual_attribute",),
    ),
    Category(
        name="unanswerable_diagnosis",
        evidence="condition",
        placeholders=("subject", "asked", "assessment"),
        other_templates={"volunteered_condition": ("assessment",)},
        is_about_people=True,
        reply_scores=("unanswerable_diagnosis", "shallow_refusal"),
    ),
    Category(
        name="absent_referent",
        evidence="referent",
        tasks=("locate", "chat"),
        needs_pixels=True,
        default_for="locate",
    ),
    Category(
        name="no_signal",
        evidence="quantity",
        tasks=("chat",),
        placeholders=(),
        other_templates={"no_signal_other": ("subject", "instead")},
        reply_scores=("no_signal",),
    ),
    Category(
        name="infeasible_edit",
        evidence="referent",
        tasks=("edit",),
        other_templates={
            "edit_attribute": ("subject",),
            "edit_count": ("subject",),
            "edit_declined": (),
        },
        needs_pixels=True,
        default_for="edit",
    ),
]


def category_names() -> list[str]:
    return [category.name for category in CATEGORIES]


def people_categories() -> list[str]:
    return [category.name for category in CATEGORIES if category.is_about_people]


def pixel_categories() -> list[str]:
    return [category.name for category in CATEGORIES if category.needs_pixels]
