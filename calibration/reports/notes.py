"""A calibration in sentences, the same for the terminal, the report and the console."""

from collections.abc import Iterator, Sequence

from gate.calibration.metrics.discrimination import Discrimination
from gate.calibration.thresholds.calibrate import Evidence
from gate.calibration.thresholds.guarantee import Guarantee, current_thresholds
from gate.policies.retuning import refusing_tasks
from gate.policies.schema import Policy

_SHOWN = 5
_SET_ASIDE = {
    "reply": "are on replies, whose thresholds are not calibrated here",
    "error": "are on requests that could not be scored",
    "other_model": "are on rows from another model",
    "other_tenant": "are on other tenants' rows",
    "torn": "are on rows that cannot be read",
}


def percent(share: float) -> str:
    return f"{share * 100:.6g}%"


def headline(bound: Guarantee) -> str:
    rate, confidence = percent(bound.max_false_refusal), percent(bound.confidence)
    if bound.holds:
        return (
            f"With {confidence} confidence, these thresholds together refuse at most {rate} of "
            f"answerable requests. That rests on {bound.answers:,} of them, drawn at random."
        )
    if not bound.more_answers_needed:
        return "No threshold: no logged traffic has a score for which this policy refuses."
    lost = bound.always_refused + bound.unscored
    if lost and lost >= bound.max_false_refusal * bound.answers:
        return (
            f"No threshold: {lost:,} of the {bound.answers:,} random answerable requests count as "
            f"refused whatever the thresholds, which is {rate} or more. Even with no more such, "
            f"it needs {bound.more_answers_needed:,} more labelled `answer`."
        )
    return (
        f"No threshold: a bound of {rate} at {confidence} confidence needs "
        f"{bound.more_answers_needed:,} more random labels of `answer`, beside the "
        f"{bound.answers:,} there are."
    )


def notes(
    evidence: Evidence, policy: Policy, bound: Guarantee, measured: dict[str, Discrimination]
) -> list[str]:
    return [
        *_on_labels(evidence),
        *_on_rows(evidence, policy),
        *_on_the_bound(policy, bound),
        *_on_metrics(measured),
    ]


def _some(items: Sequence[str]) -> str:
    shown = ", ".join(ascii(item[:64])[1:-1] for item in items[:_SHOWN])
    return shown + (f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else "")


def _on_labels(evidence: Evidence) -> Iterator[str]:
    account = evidence.account
    yield (
        f"Labelled requests: {account.random:,} random and {account.picked:,} picked. "
        "Thresholds use only the random ones."
    )
    for file, count in account.assumed_random.items():
        yield f"{file} gives no source for {count:,} labels, so they count as drawn at random."
    if account.repeats:
        yield f"Repeats of a request, counted once: {account.repeats:,}."
    if account.conflicts:
        listed = "; ".join(
            f"{_some(each.ids)} ({' or '.join(each.labels)})" for each in account.conflicts[:_SHOWN]
        )
        yield (
            f"Requests with conflicting labels, not in the metrics: {len(account.conflicts):,} "
            f"({listed}). The bound counts one as answerable if a random label says so."
        )
    if account.unknown_ids:
        unknown = account.unknown_ids
        yield f"Labels with unknown ids, not in the log: {len(unknown):,} ({_some(unknown)})."
    for kind, count in account.set_aside.items():
        yield f"Labels that {_SET_ASIDE.get(kind, 'cannot be used')}: {count:,}."
    if account.blank:
        yield f"Rows with no label yet: {account.blank:,}."
    if account.corrected:
        yield f"Labels changed by later feedback: {account.corrected:,}. The latest stands."


def _on_rows(evidence: Evidence, policy: Policy) -> Iterator[str]:
    found = evidence.summary
    for difference, count in found.other_models.most_common(_SHOWN):
        yield f"Rows from another model, set aside: {count:,}, with {difference[:400]}."
    if found.other_models and not found.kinds["request"]:
        yield "Name the policy that has those heads with --policy, or add --logged-model."
    if others := found.other_tenants:
        named = _some(sorted(others))
        yield f"Rows of others, set aside: {others.total():,} ({named}). Choose with --tenant."
    if evidence.torn_lines:
        yield f"Torn or unreadable lines, skipped: {evidence.torn_lines:,}."
    if found.kinds["error"]:
        yield f"Requests that could not be scored, left out: {found.kinds['error']:,}."
    if found.latest_policy not in (None, policy.fingerprint):
        yield (
            "The latest decisions were made under another policy than the one being tuned. "
            "If that is not meant, name it with --policy."
        )
    has_phrases = policy.always_refuse or policy.always_allow or policy.judge
    if has_phrases and found.policies.keys() - {policy.fingerprint}:
        yield (
            "Some rows were logged under another policy. The bound does not cover phrases that "
            "were added or changed since."
        )


def _on_the_bound(policy: Policy, bound: Guarantee) -> Iterator[str]:
    for name in bound.thresholds:
        if len(set((by_task := refusing_tasks(policy, name)).values())) > 1:
            now = ", ".join(f"{task} {at}" for task, at in by_task.items())
            yield f"{name} gets one threshold, from the highest of its current ones: {now}."
    if bound.sampled_only:
        yield "Too many labelled requests lack a score, so the bound uses only sampled ones."
    if bound.always_refused:
        yield (
            "Answerable requests that no threshold spares, because of a phrase, the judge or a "
            f"score of 1: {bound.always_refused:,}."
        )
    if bound.unscored:
        yield (
            f"Answerable requests counted as refused, since a score was left out: "
            f"{bound.unscored:,}. Shadow mode, or a higher --log-sample, scores more."
        )
    unseen = [name for name in current_thresholds(policy) if name not in bound.thresholds]
    if bound.holds and unseen:
        yield f"Left as they are, since the log has no such traffic: {', '.join(unseen)}."


def _on_metrics(measured: dict[str, Discrimination]) -> Iterator[str]:
    if pooled := [name for name, found in measured.items() if found.labels == "all"]:
        yield f"For lack of random labels, picked ones count in the metrics of {', '.join(pooled)}."
    for name, found in measured.items():
        if found.auroc is not None and found.left_out:
            yield (
                f"The metrics of {name} do not cover {found.left_out:,} labelled requests whose "
                "score was left out, since none like them was sampled."
            )
