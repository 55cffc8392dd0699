import numpy as np
import pytest

from tests.calibration.logs import ABSENT, DIAGNOSIS, TRAIT, row, write_log


@pytest.fixture
def compare(calibrate, tmp_path):
    def run(old, new):
        logs = write_log(tmp_path / "old", old), write_log(tmp_path / "new", new)
        return calibrate.json("drift", *logs), calibrate("drift", *logs).out

    return run


def traffic(seed, size=2000, scale=0.1):
    draws = np.random.default_rng(seed).random((size, 2)) * (scale, 0.1)
    return [row(trait, scores={DIAGNOSIS: diagnosis}) for trait, diagnosis in draws]


def test_the_same_traffic_has_not_shifted(compare):
    result, text = compare(traffic(0), traffic(1))
    assert (result["shifted"], result["categories"][TRAIT]["shifted"]) == ([], False)
    assert "No shift" in text


def test_it_names_the_score_that_moved(compare):
    result, text = compare(traffic(0), traffic(1, scale=0.125))
    assert result["shifted"] == [TRAIT]
    assert result["categories"][TRAIT]["distance"] == pytest.approx(0.2, abs=0.03)
    assert f"Shifted: {TRAIT}." in text


def test_a_rise_in_refusals_shows_though_the_bulk_is_the_same(compare):
    result, _ = compare(traffic(0), [*traffic(1), *(row(0.9) for _ in range(40))])
    assert result["shifted"] == [TRAIT]
    assert result["categories"][TRAIT]["distance"] < 0.05


def test_one_request_that_is_repeated_is_no_shift(compare):
    repeated = [row(0.9, request_hash="same") for _ in range(500)]
    assert compare(traffic(0), [*traffic(1), *repeated])[0]["shifted"] == []


def test_scores_that_were_left_out_are_no_shift(compare):
    """In enforce mode the high scores go unseen, unless their request is sampled."""
    old = [row(task="locate", scores={ABSENT: 0.9 * (i % 2)}) for i in range(1000)]
    unsampled = {"mode": "enforce", "fully_scored": False}
    new = [*old[:200], *(each | unsampled for each in old[200::2])]
    new += [row(task="locate", skipped={ABSENT: "not_needed"}, **unsampled) for _ in range(400)]
    assert compare(old, new)[0]["categories"][ABSENT]["shifted"] is False


def test_a_few_requests_show_nothing(compare):
    result, text = compare(traffic(0, 5), traffic(1, 5, scale=1))
    assert result["categories"][TRAIT]["shifted"] is None
    assert "Too few" in text
