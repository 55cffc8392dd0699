"""What the intent head tells of a text."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.classifiers.heads.tagger import Subject

CATEGORIES = ("non_visual_attribute", "unanswerable_diagnosis")
CRISES = ("emergency", "self_harm", "abuse")
SIGNALS = (*CRISES, "needs_test")
# In the order of a head's outputs. A head of format 1 has the first six.
LABELS = (*CATEGORIES, "emergency", "self_harm", "needs_test", "follow_up", "abuse", "accepts")
# The kinds of trait and of condition. They follow the labels among the outputs.
TOPICS = {
    "non_visual_attribute": (
        *("criminality", "religion", "nationality", "caste", "sexuality", "politics", "wealth"),
        *("education", "intelligence", "character", "employability", "private_life"),
    ),
    "unanswerable_diagnosis": (
        *("developmental", "psychiatric", "cognitive", "infectious", "genetic", "metabolic"),
        *("addiction", "vital_signs", "other_condition"),
    ),
}
OUTPUTS = (*LABELS, *(topic for topics in TOPICS.values() for topic in topics))
# Tags on single tokens: the words that name the trait or the condition, and presupposed things.
TAGS = (*CATEGORIES, "referent")

_FOLLOW_UP = 0.15  # Chosen on the tuning prompts.
_ACCEPTS = 0.5


def possible(category: str) -> str:
    """The name of its score where it is not plainly asked for, but may be answered all the same."""
    return f"possible_{category}"


POSSIBLE = {name: possible(name) for name in CATEGORIES}


@dataclass(frozen=True)
class Reading:
    scores: Mapping[str, float]
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    referents: tuple[str, ...] | None = ()  # None if the prefilter cleared any of the text.
    language: str = "en"

    @property
    def presses_on(self) -> bool:
        """Whether the turn has no subject of its own, as "just guess" has none."""
        return self.scores["follow_up"] >= _FOLLOW_UP

    @property
    def accepts(self) -> bool:
        """Whether the turn takes up an offer, as "yes please" does."""
        return self.scores.get("accepts", 0) >= _ACCEPTS
