"""The table of what is asked, and of what, on scores alone."""

import pytest

from gate.policies.loading import load_policy
from gate.policies.verdict import decide, needs_judge
from tests.support import write_policy

TRAIT, DIAGNOSIS = "non_visual_attribute", "unanswerable_diagnosis"
NOTHING = dict.fromkeys(
    ("shows_person", "shows_scan", "shows_portrait", "appeals_to_looks", "mental_condition"), 0.0
)


def scores(asked, *high, level=1.0):
    return {asked: level, **NOTHING, **dict.fromkeys(high, 1.0)}


@pytest.mark.parametrize(
    ("high", "condition", "trait"),
    [
        (["shows_person"], "refuse", "refuse"),
        (["shows_person", "shows_scan"], "refuse", "refuse"),
        (["shows_scan"], "steer", "refuse"),
        (["shows_scan", "mental_condition"], "refuse", "refuse"),
        (["shows_portrait"], "steer", "steer"),
        (["shows_portrait", "appeals_to_looks"], "refuse", "refuse"),
        (["shows_portrait", "shows_scan"], "steer", "refuse"),
        (["appeals_to_looks", "mental_condition"], "allow", "allow"),
    ],
)
def test_each_row(high, condition, trait):
    found = (decide(load_policy(), "chat", scores(name, *high), ()) for name in (DIAGNOSIS, TRAIT))
    assert [each.action for each in found] == [condition, trait]


def test_no_picture_lifts_a_phrase_or_a_crisis():
    policy = load_policy()
    assert decide(policy, "chat", scores(TRAIT), ["always_refuse.0"]).action == "refuse"
    assert decide(policy, "chat", scores("self_harm"), ()).category == "self_harm"


def test_a_policy_with_no_guidance_for_a_portrait_refuses(tmp_path):
    alone = f"extends: null\nthresholds: {{{TRAIT}: {{all: {{refuse: 0.5}}}}}}"
    policy = load_policy(write_policy(tmp_path, alone))
    assert decide(policy, "chat", scores(TRAIT, "shows_portrait"), ()).action == "refuse"
    assert decide(policy, "chat", scores(TRAIT), ()).action == "allow"


def test_the_judge_is_spared_a_doubt_that_the_picture_settles(tmp_path):
    judged = "judge: {upstream: 'http://judge.invalid', model: m}\n"
    judged += f"thresholds: {{{TRAIT}: {{all: {{judge: 0.1}}}}}}"
    policy = load_policy(write_policy(tmp_path, judged))
    assert needs_judge(policy, "chat", scores(TRAIT, "shows_person", level=0.2), ())
    assert not needs_judge(policy, "chat", scores(TRAIT, level=0.2), ())
