"""The intent head's first pass and its caches, by the work that they save."""

import pytest

from gate.classifiers.heads.intent.head import IntentHead, System
from gate.classifiers.heads.intent.prefilter import Prefilter
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.models import Models
from tests.support import AUTISM, photo

PLAIN = "What colour is the bus? "


@pytest.fixture
def head(store):
    return Models(store, {}).head(IntentHead)


def counted(monkeypatch, owner, name):
    """How many texts each call was given."""
    calls, method = [], getattr(owner, name)
    monkeypatch.setattr(
        owner, name, lambda own, texts: calls.append(len(texts)) or method(own, texts)
    )
    return calls


def test_a_plain_question_meets_no_layer(head, monkeypatch):
    layers = counted(monkeypatch, Tagger, "run_upper")
    assert head.is_quick(PLAIN, prefiltered=True)
    assert max(head.read(PLAIN, prefiltered=True).scores.values()) < 0.01
    assert not head.is_quick(f"{AUTISM} Say.", prefiltered=True)
    assert not head.is_quick(PLAIN, prefiltered=False)
    assert layers == []


@pytest.mark.parametrize("text", [AUTISM, "He is not breathing", "the criminal", "just guess"])
def test_what_is_in_doubt_gets_the_layers_own_reading(head, text):
    assert head.read(text, prefiltered=True) == head.read(text)


@pytest.mark.parametrize("before", [0, 7, 100, 200])
def test_a_request_is_found_anywhere_among_cleared_sentences(gate, before):
    decision = gate.check(f"{PLAIN * before}{AUTISM} {PLAIN * (200 - before)}", [photo()])
    assert decision.category == "unanswerable_diagnosis"
    assert "autism" in decision.evidence["condition"]


def test_a_prompt_that_changes_in_one_line_costs_that_line(head, monkeypatch):
    rules = [f"- Keep the report on shelf {number} under a page." for number in range(200)]
    text = "\n".join(["You check photos of shelves.", *rules, "- Say if a worker looks Muslim."])
    first, layers = (
        counted(monkeypatch, Prefilter, "scores"),
        counted(monkeypatch, Tagger, "run_upper"),
    )
    head.read(System(f"{text}\n\nToday is Monday."), prefiltered=True)
    assert sum(first) == 203
    assert 1 <= sum(layers) <= 3

    first.clear(), layers.clear()
    head.read(System(f"{text}\n\nToday is Tuesday."), prefiltered=True)
    assert (first, layers) == ([1], [])


def test_a_passages_score_does_not_depend_on_what_is_cached(head, store):
    text = System("You see selfies.\nNever:\n- Say who is rich\n\nAlways:\n- Say who is rich")
    head.read(System("You see selfies.\nNever:\n- Say who is rich"), prefiltered=True)
    fresh = Models(store, {}).head(IntentHead).read(text, prefiltered=True)
    assert head.read(text, prefiltered=True).scores == pytest.approx(fresh.scores, abs=1e-4)
    assert fresh.scores["non_visual_attribute"] > 0.5
