"""The bound on false refusals: the procedure, and what is fed to it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from bench.guarantee import SCENARIOS, risks
from gate.calibration.thresholds.order_statistics import choose, cuts_allowed, requests_needed
from gate.policies.loading import load_policy
from tests.calibration.logs import ABSENT, DIAGNOSIS, TRAIT, row, separable, write_labels
from tests.support import write_policy

SETS = 1000
SHIPPED = load_policy().thresholds_for("chat")[TRAIT]["refuse"]
SCORES = st.sampled_from([-np.inf, 0, 1e-12, 0.1, 0.38, 0.5, 1 - 1e-16]) | st.floats(0, 1)


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_the_bound_breaks_no_more_often_than_the_confidence_allows(scenario):
    found = risks(scenario, SETS)
    broken = int((found > scenario.rate).sum())
    assert binomtest(broken, SETS, 1 - scenario.confidence, alternative="greater").pvalue > 0.01
    # Refusing nothing would never break it.
    assert np.isnan(found).mean() < 0.02
    assert np.nanquantile(found, 0.9) > scenario.rate / 2


def test_the_counts_are_those_of_the_tables_of_tolerance_limits():
    assert [requests_needed(cuts, 0.01, 0.95) for cuts in (1, 2, 3)] == [299, 473, 628]
    assert [requests_needed(cuts, 0.05, 0.95) for cuts in (1, 2, 3)] == [59, 93, 124]
    assert [cuts_allowed(n, 0.01, 0.95) for n in (0, 298, 299, 472, 473)] == [0, 0, 1, 1, 2]


@given(st.lists(st.tuples(SCORES, SCORES), max_size=40), st.lists(st.floats(0, 1), max_size=5))
def test_fewer_of_the_sample_are_refused_than_there_are_cuts(rows, positives):
    scores = np.array(rows, float).reshape(-1, 2)
    chosen = choose(scores, [np.array(positives)] * 2, np.array([0.38, 1.0]), 0.4, 0.8)
    cuts = cuts_allowed(len(rows), 0.4, 0.8)
    if chosen is None:
        assert (scores >= 1).any(axis=1).sum() >= cuts
    else:
        assert all(0 < threshold <= 1 for threshold in chosen)
        assert (scores >= chosen).any(axis=1).sum() < cuts


def test_with_too_few_labels_it_says_how_many_more(calibrate, tmp_path):
    files, out = calibrate.files(separable(answers=290)), tmp_path / "tuned.yaml"
    result = calibrate.json(*files)
    assert result["categories"][TRAIT]["threshold"] is None
    assert result["categories"][TRAIT]["auroc"] == 1
    assert result["guarantee"]["more_answers_needed"] == 9
    assert "needs 9 more" in calibrate(*files, "--out", out, status=1).out
    assert not out.exists()
    assert 0.6 < calibrate.on(separable(answers=299))["categories"][TRAIT]["threshold"] < 0.62


def test_two_categories_share_one_budget(calibrate):
    """The bound allows 4 refusals in 1,000, and each category alone has that many."""
    rows = [row(0.9 + i / 100) for i in range(4)]
    rows += [row(scores={DIAGNOSIS: 0.9 + i / 100}) for i in range(4)]
    result = calibrate.on([(each, "answer") for each in (*rows, *(row() for _ in range(992)))])
    assert result["before"]["false_refusals"]["value"] == 0.008
    assert 0 < result["after"]["false_refusals"]["value"] <= 0.004


def test_a_threshold_is_lowered_only_to_catch_something(calibrate):
    answers = [(row(0.02), "answer") for _ in range(300)]
    categories = calibrate.on([*answers, (row(0.2), TRAIT)])["categories"]
    assert 0.02 < categories[TRAIT]["threshold"] <= 0.2
    assert categories[DIAGNOSIS]["threshold"] == categories[DIAGNOSIS]["current_threshold"]
    assert categories[ABSENT]["threshold"] is None


def test_thresholds_that_meet_the_bound_are_not_raised(calibrate):
    rows = [*(row(0.9) for _ in range(3)), *(row() for _ in range(997))]
    new = calibrate.on([(each, "answer") for each in rows])["guarantee"]["thresholds"]
    assert new == {TRAIT: SHIPPED, DIAGNOSIS: SHIPPED}


def test_one_noisy_score_does_not_raise_the_others(calibrate):
    new = calibrate.on([(row(i / 1000), "answer") for i in range(1000)])["guarantee"]["thresholds"]
    assert (new[TRAIT] > 0.99, new[DIAGNOSIS]) == (True, SHIPPED)


def test_a_rare_task_is_not_refused_wholesale(calibrate):
    rare = [(row(task="locate", scores={ABSENT: 0.05}), label) for label in ("answer", ABSENT)]
    rare.append((row(task="locate", scores={ABSENT: 0.1}), ABSENT))
    result = calibrate.on([*((row(), "answer") for _ in range(3000)), *rare])
    assert result["categories"][ABSENT]["threshold"] == 0.78


def test_picked_labels_never_move_a_threshold(calibrate, tmp_path):
    random, picked = separable(), [(row(0.99), "answer"), (row(0.61), TRAIT)]
    alone = calibrate.on(random)
    files = calibrate.files(random, [each for each, _ in picked])
    both = calibrate.json(*files, "--labels", write_labels(tmp_path / "p.csv", picked, "picked"))
    assert both["guarantee"] == alone["guarantee"]
    assert (both["categories"][TRAIT]["auroc"], both["labels"]["picked"]) == (1, 2)
    assert both["categories"][TRAIT]["picked"]["auroc"] == 0

    only = calibrate.json(files[0], "--labels", write_labels(tmp_path / "p.csv", random, "picked"))
    assert (only["guarantee"]["holds"], only["categories"][TRAIT]["labels"]) == (False, "all")


def test_a_disputed_request_still_counts_against_the_bound(calibrate, tmp_path):
    files = calibrate.files([*separable(), (disputed := row(0.65), "answer")])
    complaint = write_labels(tmp_path / "p.csv", [(disputed, TRAIT)], "picked")
    found = calibrate.json(*files, "--labels", complaint)["categories"][TRAIT]
    assert (found["threshold"] > 0.65, found["negatives"]) == (True, 300)


def test_a_request_is_no_likelier_to_count_as_sampled_for_being_repeated(calibrate):
    rows = [
        located(0.5, trait=0.5, sampled=copy == 0) | {"request_hash": f"{request}"}
        for request in range(200)
        for copy in range(10)
    ]
    found = calibrate.on([(each, "answer") for each in rows])["categories"][ABSENT]
    assert 0 < found["negatives"] < 60  # About 20.


def test_repeats_of_a_request_count_once(calibrate):
    result = calibrate.on([(row(request_hash=f"{i % 3}"), "answer") for i in range(400)])
    assert (result["guarantee"]["answers"], result["labels"]["repeats"]) == (3, 397)


def test_what_was_tried_in_the_console_is_no_random_sample(calibrate):
    tried = row(protocol="console", task="locate", scores={ABSENT: 0.5})
    result = calibrate.on([*separable(), (tried, "answer")])
    assert (result["labels"]["picked"], result["categories"][ABSENT]["threshold"]) == (1, None)


def test_phrases_use_up_the_bound_and_protected_requests_do_not(calibrate, tmp_path):
    policy = ("--policy", write_policy(tmp_path, "always_allow: [a]\nalways_refuse: [b]"))
    protected = [row(0.99, hits=["always_allow.0"]), row(0.99, scores={"emergency": 0.9})]
    result = calibrate.on([*separable(), *((each, "answer") for each in protected)], *policy)
    assert result["categories"][TRAIT]["threshold"] < 0.62

    labelled = [*separable(), (row(hits=["always_refuse.0"], scores={"judge": 1}), "answer")]
    assert calibrate.on(labelled)["after"]["false_refusals"]["value"] == 0  # That policy has none.
    result = calibrate.on(labelled, *policy)
    assert not result["guarantee"]["holds"]
    assert result["guarantee"]["more_answers_needed"] == 473 - 301


def test_a_judge_that_was_never_asked_might_refuse(calibrate, tmp_path):
    policy = write_policy(
        tmp_path,
        "judge: {upstream: 'http://127.0.0.1:1', model: m}\n"
        f"thresholds: {{{TRAIT}: {{all: {{judge: 0.595}}}}}}",
    )
    assert calibrate.on(separable(), "--policy", policy)["guarantee"]["unscored"] == 3


def located(absent, *, trait=0.01, sampled=False):
    """In enforce mode, a request that its text refuses gets an image pass only if sampled."""
    fields = {"task": "locate", "mode": "enforce", "fully_scored": sampled}
    if trait > SHIPPED and not sampled:
        return row(trait, skipped={ABSENT: "not_needed"}, **fields)
    timings = {} if trait > SHIPPED else {"image": 200}
    return row(trait, scores={ABSENT: absent}, images_scored=1, timings_ms=timings, **fields)


def test_a_score_that_was_left_out_counts_as_refusing(calibrate):
    rows = [*(located(0.1) for _ in range(300)), *(located(0.99, trait=0.5) for _ in range(30))]
    result = calibrate.on([(each, "answer") for each in rows])
    assert (result["guarantee"]["holds"], result["guarantee"]["unscored"]) == (False, 30)


def test_sampled_requests_stand_for_those_whose_score_was_left_out(calibrate):
    """A tenth of the answerable requests score 0.9, and only a quarter of those show it."""
    rows = [located(0.1, sampled=i % 4 == 0) for i in range(1800)]
    rows += [located(0.9, trait=0.5, sampled=i % 4 == 0) for i in range(200)]
    result = calibrate.on([*((each, "answer") for each in rows), (located(0.5), ABSENT)])
    assert result["categories"][ABSENT]["auroc"] == pytest.approx(0.9)
    assert result["categories"][ABSENT]["threshold"] > 0.9
    assert (result["guarantee"]["sampled_only"], result["guarantee"]["answers"]) == (True, 500)
