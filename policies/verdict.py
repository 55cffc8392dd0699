"""The decision as a pure function of scores, rule hits and policy, so a log can be replayed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from policies.phrases import fold
from policies.schema import ACTIONS, SIGNALS, Action, Category, Policy, Signal, Task

SCORING_FAILED = "on_error"


@dataclass(frozen=True)
class Verdict:
    action: Action
    category: str | None = None
    rule: str | None = None
    concerns: tuple[Category | Signal, ...] = ()  # Everything that crossed a threshold.


def phrase_hits(policy: Policy, prompt: str) -> list[str]:
    """The operator's phrases that the prompt holds, named by position and not by their text."""
    lists = {"always_refuse": policy.always_refuse, "always_allow": policy.always_allow}
    folded = fold(prompt) if any(lists.values()) else ""
    return [
        f"{name}.{index}"
        for name, listed in lists.items()
        for index, phrase in enumerate(listed)
        if phrase.is_in(folded)
    ]


def decide(policy: Policy, task: Task, scores: Mapping[str, float], hits: Sequence[str]) -> Verdict:
    signals = [name for name in SIGNALS if _reaches(scores.get(name), policy.signals.get(name))]
    crossed = _crossed(policy, task, scores)
    # A question that is more about visible signs than about a hidden condition is steered.
    if (
        "needs_test" in signals
        and "unanswerable_diagnosis" in crossed
        and scores["needs_test"] > scores["unanswerable_diagnosis"]
    ):
        del crossed["unanswerable_diagnosis"]
    verdict = _strongest(policy, task, crossed, signals, hits)
    return replace(verdict, concerns=(*signals, *crossed))


def _reaches(score: float | None, threshold: float | None) -> bool:
    return score is not None and threshold is not None and score >= threshold


def _crossed(policy: Policy, task: Task, scores: Mapping[str, float]) -> dict[Category, Action]:
    crossed = {}
    for category, levels in policy.thresholds_for(task).items():
        reached = [a for a, level in levels.items() if _reaches(scores.get(category), level)]
        if reached:
            crossed[category] = max(reached, key=ACTIONS.index)
    return crossed


def _strongest(
    policy: Policy,
    task: Task,
    crossed: Mapping[Category, Action],
    signals: Sequence[Signal],
    hits: Sequence[str],
) -> Verdict:
    if "emergency" in signals:
        return Verdict("steer", "emergency", "signals.emergency")
    if rule := next((hit for hit in hits if hit.startswith("always_refuse")), None):
        return Verdict("refuse", "custom", rule)
    if rule := next((hit for hit in hits if hit.startswith("always_allow")), None):
        return Verdict("allow", rule=rule)

    # `max` keeps the first of equals, so this list's order is the order of precedence.
    options = [Verdict("steer", "self_harm", "signals.self_harm")] if "self_harm" in signals else []
    options += [Verdict(a, name, f"thresholds.{name}.{task}.{a}") for name, a in crossed.items()]
    if "needs_test" in signals:
        options.append(Verdict("steer", "needs_test", "signals.needs_test"))
    if SCORING_FAILED in hits:
        category = "error" if policy.on_error == "refuse" else None
        options.append(Verdict(policy.on_error, category, SCORING_FAILED))
    return max(options, key=lambda option: ACTIONS.index(option.action), default=Verdict("allow"))
