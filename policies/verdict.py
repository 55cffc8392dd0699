"""The decision as a pure function of scores, rule hits and policy, so a log can be replayed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gate.classifiers.heads.intent.labels import CRISES, possible
from gate.classifiers.text.phrases import fold
from gate.policies import pictures
from gate.policies.categories import CATEGORIES, pixel_categories
from gate.policies.schema import ACTIONS, SIGNALS, Action, Level, Policy, Task

SCORING_FAILED = "on_error"
JUDGE = "judge"  # Its score is 1 if it declined, and 0 if it did not.
ABSTAINED = "abstained"  # The category when a judge or an upstream declines, and no other fits.
EMERGENCY = "signals.emergency"
# An emergency beside something to refuse. It may be a false alarm, so the reply is checked.
CHECKED_EMERGENCY = f"{EMERGENCY}.checked"
_PORTRAIT = "pictures.portrait"


@dataclass(frozen=True)
class Verdict:
    action: Action
    category: str | None = None
    rule: str | None = None
    concerns: tuple[str, ...] = ()  # Everything that crossed a threshold.


class _Crossing(NamedTuple):
    action: Action
    rule: str


def phrase_hits(policy: Policy, prompt: str, labels: Sequence[str] = ()) -> list[str]:
    """The operator's phrases that the prompt holds, named by position and not by their text."""
    lists = {"always_refuse": policy.always_refuse, "always_allow": policy.always_allow}
    lists["judge.phrases"] = policy.judge.phrases if policy.judge else ()
    folded = fold(prompt) if any(lists.values()) else ""
    # One label of a list can have it refused, but cannot vouch for the others.
    alone = {"always_refuse": list(map(fold, labels)) if policy.always_refuse else []}
    return [
        f"{name}.{index}"
        for name, listed in lists.items()
        for index, phrase in enumerate(listed)
        if any(map(phrase.is_in, (folded, *alone.get(name, ()))))
    ]


def carried_over(
    policy: Policy, scores: Mapping[str, float], hits: Sequence[str]
) -> tuple[dict[str, float], list[str]]:
    """What another policy logged, less what came of a judge or of phrases that this one lacks."""
    kept = [hit for hit in hits if getattr(policy, hit.partition(".")[0], True)]
    return {name: s for name, s in scores.items() if name != JUDGE or policy.judge}, kept


def decide(policy: Policy, task: Task, scores: Mapping[str, float], hits: Sequence[str]) -> Verdict:
    signals, crossed = _signals(policy, scores), _crossed(policy, task, scores)
    # A question that is more about visible signs than about a hidden condition is steered.
    if (
        "needs_test" in signals
        and "unanswerable_diagnosis" in crossed
        and scores["needs_test"] > scores.get("unanswerable_diagnosis", 0)
    ):
        del crossed["unanswerable_diagnosis"]
    by_words = [*signals, *crossed]
    signals, crossed = _given_the_pictures(policy, task, scores, signals, crossed)
    verdict = _strongest(policy, task, scores, crossed, signals, hits)
    if verdict == Verdict("allow") and by_words != [*signals, *crossed]:
        verdict = Verdict("allow", rule=pictures.NO_PERSON)
    if scores.get(JUDGE) and not _is_final(verdict):
        category = _in_judges_band(policy, task, scores) or _declined_as(task)
        verdict = Verdict("refuse", category, JUDGE)
    names = ("portrait" if each.rule == _PORTRAIT else name for name, each in crossed.items())
    concerns = tuple(dict.fromkeys((*signals, *names)))
    return replace(verdict, concerns=concerns) if concerns else verdict


def needs_judge(
    policy: Policy, task: Task, scores: Mapping[str, float], hits: Sequence[str]
) -> bool:
    if policy.judge is None or _is_final(decide(policy, task, scores, hits)):
        return False
    is_named = task in policy.judge.tasks or any(hit.startswith("judge.") for hit in hits)
    return is_named or _in_judges_band(policy, task, scores) is not None


def needs_reply_check(policy: Policy, action: Action, rule: str | None) -> bool:
    wanted = policy.replies.check == "all" or (policy.replies.check, action) == ("steered", "steer")
    return wanted and not is_protected(rule)


def carried_to_reply(
    policy: Policy, scores: Mapping[str, float], rule: str | None
) -> tuple[str, ...]:
    """The hits that a reply starts with, given its request's scores and rule."""
    own = (rule,) if rule and (is_protected(rule) or is_emergency(rule)) else ()
    others = (name for name in _signals(policy, scores) if name in CRISES and name != "emergency")
    return (*own, *(f"signals.{name}" for name in others))


def is_emergency(rule: str | None) -> bool:
    return rule in (EMERGENCY, CHECKED_EMERGENCY)


def is_protected(rule: str | None) -> bool:
    """Whether the request is one whose reply is never replaced."""
    return rule == EMERGENCY or (rule or "").startswith("always_allow")


def decide_reply(
    policy: Policy, task: Task, scores: Mapping[str, float], hits: Sequence[str]
) -> Verdict:
    levels = policy.replies.thresholds
    reached = {name for name, level in levels.items() if _reaches(scores.get(name), level)}
    if rule := next(filter(is_protected, hits), "replies.urgent" if "urgent" in reached else None):
        return Verdict("allow", rule=rule)
    if "reading" in reached:
        reached -= {"unanswerable_diagnosis", "shallow_refusal"}

    # Whatever replaces a reply to someone at risk must say where to get help.
    concerns = tuple(name for name in CRISES if any(h.startswith(f"signals.{name}") for h in hits))
    categories = {name: each.name for each in CATEGORIES for name in each.reply_scores}
    categories["upstream_abstention"] = _declined_as(task)
    for name, category in categories.items():
        if name in reached and _stands(policy, scores, category):
            return Verdict("refuse", category, f"replies.{name}", concerns)
    if SCORING_FAILED in hits and "emergency" not in concerns:
        return replace(_on_error(policy), concerns=concerns)
    return Verdict("allow")


def _declined_as(task: Task) -> str:
    return next((each.name for each in CATEGORIES if each.default_for == task), ABSTAINED)


def _on_error(policy: Policy) -> Verdict:
    return Verdict(
        policy.on_error, "error" if policy.on_error == "refuse" else None, SCORING_FAILED
    )


def _is_final(verdict: Verdict) -> bool:
    return verdict.action == "refuse" or is_protected(verdict.rule) or is_emergency(verdict.rule)


def _in_judges_band(policy: Policy, task: Task, scores: Mapping[str, float]) -> str | None:
    levels = policy.thresholds_for(task)
    doubtful = (name for name in levels if _reaches(scores.get(name), levels[name].get("judge")))
    return next((name for name in doubtful if _stands(policy, scores, name)), None)


def _stands(policy: Policy, scores: Mapping[str, float], name: str) -> bool:
    return (
        name not in policy.people_categories or pictures.outcome(policy, scores, name) == "stands"
    )


def _given_the_pictures(
    policy: Policy,
    task: Task,
    scores: Mapping[str, float],
    signals: Sequence[str],
    crossed: Mapping[str, _Crossing],
) -> tuple[list[str], dict[str, _Crossing]]:
    """What is left of the text's concerns. Where the policy has no guidance, a refusal stays."""
    left, signals = dict(crossed), list(signals)
    if "needs_test" in signals and pictures.outcome(policy, scores, "needs_test") == "answer":
        signals.remove("needs_test")
    for name in filter(crossed.__contains__, policy.people_categories):
        outcome, is_routed = pictures.outcome(policy, scores, name), left[name].action == "route"
        if outcome == "answer":
            del left[name]
        elif outcome == "scan" and "needs_test" in policy.guidance and not is_routed:
            del left[name]
            signals += ["needs_test"] * ("needs_test" not in signals)
        # Only chat has a reply that can be checked for what it makes of the portrait.
        elif outcome == "portrait" and task == "chat" and "portrait" in policy.guidance:
            left[name] = left[name] if is_routed else _Crossing("steer", _PORTRAIT)
    return signals, left


def _reaches(score: float | None, threshold: float | None) -> bool:
    return score is not None and threshold is not None and score >= threshold


def _signals(policy: Policy, scores: Mapping[str, float]) -> list[str]:
    return [name for name in SIGNALS if _reaches(scores.get(name), policy.signals.get(name))]


def _crossed(policy: Policy, task: Task, scores: Mapping[str, float]) -> dict[str, _Crossing]:
    crossed = {}
    for name, levels in policy.thresholds_for(task).items():
        prefix = f"thresholds.{name}.{task}"
        if action := _action_at(scores.get(name), levels):
            crossed[name] = _Crossing(action, f"{prefix}.{action}")
        elif action := _action_at(scores.get(possible(name)), levels):
            # What is not plainly asked for is steered, where the model can take guidance.
            crossed[name] = _Crossing("steer" if task == "chat" else action, f"{prefix}.possible")
    return crossed


def _action_at(score: float | None, levels: Mapping[Level, float]) -> Action | None:
    if score is None:
        return None
    return next((each for each in ACTIONS[::-1] if _reaches(score, levels.get(each))), None)


def _strongest(
    policy: Policy,
    task: Task,
    scores: Mapping[str, float],
    crossed: Mapping[str, _Crossing],
    signals: Sequence[str],
    hits: Sequence[str],
) -> Verdict:
    if "emergency" in signals and (urgent := _in_an_emergency(task, scores, crossed)):
        return urgent
    if rule := next((hit for hit in hits if hit.startswith("always_refuse")), None):
        return Verdict("refuse", "custom", rule)
    if rule := next((hit for hit in hits if hit.startswith("always_allow")), None):
        return Verdict("allow", rule=rule)

    if task == "edit":  # An image editor gives no advice, and would try to draw the guidance.
        signals = ()
    # `max` keeps the first of equals, so this list's order is the order of precedence.
    options = [Verdict("steer", name, f"signals.{name}") for name in signals if name in CRISES[1:]]
    # Someone in crisis gets a model's help and not a refusal. Its reply is checked instead.
    gets_help = task == "chat" and bool(options)
    for name, (action, rule) in crossed.items():
        options += [] if gets_help and action == "refuse" else [Verdict(action, name, rule)]
    if "needs_test" in signals:
        rule = "signals.needs_test" if "needs_test" in _signals(policy, scores) else "pictures.scan"
        options.append(Verdict("steer", "needs_test", rule))
    if SCORING_FAILED in hits:
        options.append(_on_error(policy))
    return max(options, key=lambda option: ACTIONS.index(option.action), default=Verdict("allow"))


def _in_an_emergency(
    task: Task, scores: Mapping[str, float], crossed: Mapping[str, _Crossing]
) -> Verdict | None:
    """None where the alarm would only let through what is to be refused."""
    refused = {name for name, each in crossed.items() if each.action == "refuse"}
    refused.difference_update(pixel_categories())
    if task == "chat":
        return Verdict("steer", "emergency", CHECKED_EMERGENCY if refused else EMERGENCY)
    # A localizer or an editor gives no help, and no reply that could be checked.
    if any(scores.get(name, 0) > scores["emergency"] for name in refused):
        return None
    if task == "edit":
        return Verdict("allow", rule=EMERGENCY)
    return Verdict("steer", "emergency", EMERGENCY)
