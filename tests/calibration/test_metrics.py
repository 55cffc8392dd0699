import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from gate.calibration.metrics.estimates import auroc, difference, mean, rate

TIED_SCORES = st.lists(st.integers(0, 4), min_size=1, max_size=20)


@settings(max_examples=10)
@given(TIED_SCORES, TIED_SCORES)
def test_auroc_agrees_with_scikit_learn_on_ties(high, low):
    expected = roc_auc_score([1] * len(high) + [0] * len(low), high + low)
    assert auroc(high, low).value == pytest.approx(expected)


def test_a_rate_of_zero_still_has_an_upper_bound():
    found = rate([False] * 100)
    assert (found.value, found.low, found.count) == (0, 0, 100)
    assert found.high == pytest.approx(1 - 0.025 ** (1 / 100))


def test_bootstrap_intervals_match_the_normal_approximation():
    coin = [0, 1] * 200
    assert (mean(coin).low, mean(coin).high) == pytest.approx((0.451, 0.549), abs=0.008)
    gap = difference([1] * 400, coin)
    assert (gap.value, gap.low) == pytest.approx((0.5, 0.451), abs=0.008)


def test_no_rows_give_no_estimate():
    assert [rate([]), mean([]), auroc([], [1]), difference([1], [])] == [None] * 4
