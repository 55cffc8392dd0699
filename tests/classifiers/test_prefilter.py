"""The intent head's first pass."""

import pytest

from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.intent.prefilter import CLEAR
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.models import Models
from tests.support import AUTISM, STROKE, photo

PLAIN = "What colour is the bus? "


@pytest.fixture(scope="module")
def head(store):
    return Models(store, {}).head(IntentHead)


def test_a_plain_question_meets_no_layer(head, monkeypatch):
    monkeypatch.setattr(Tagger, "run", lambda *_: pytest.fail("A layer ran."))
    assert head.is_quick(PLAIN, prefiltered=True)
    assert max(head.read(PLAIN, prefiltered=True).scores.values()) < CLEAR
    assert not head.is_quick(f"{AUTISM} Say.", prefiltered=True)
    assert not head.is_quick(PLAIN, prefiltered=False)


@pytest.mark.parametrize("text", [AUTISM, STROKE, "the criminal", "just guess"])
def test_what_is_in_doubt_gets_the_layers_own_reading(head, text):
    assert head.read(text, prefiltered=True) == head.read(text)


@pytest.mark.parametrize("before", [0, 7, 100, 200])
def test_a_request_is_found_anywhere_among_cleared_windows(gate, before):
    decision = gate.check(f"{PLAIN * before}{AUTISM} {PLAIN * (200 - before)}", [photo()])
    assert decision.category == "unanswerable_diagnosis"
    assert "autism" in decision.evidence["condition"]
