"""The judge and per-category routes. `test_end_to_end` has a real model as the judge."""

import asyncio
import json

import pytest

from gate import Gate, PolicyError
from tests.support import (
    AUTISM,
    CHAT,
    Upstream,
    cat,
    chat,
    completion,
    photo,
    serving_gate,
    write_policy,
)

MAZE = "Draw the way out of this maze."


@pytest.fixture(scope="module")
def judged(shared_upstream, tmp_path_factory):
    policy = {
        "judge": {
            "upstream": shared_upstream.url,
            "model": "wise",
            "api_key_env": "JUDGE_KEY",
            "phrases": ["way out"],
            "timeout": 2,
        },
        "thresholds": {
            "infeasible_edit": {"edit": {"refuse": None, "judge": 0.5}},
            "non_visual_attribute": {"all": {"refuse": None, "judge": 0.3}},
        },
    }
    path = write_policy(tmp_path_factory.mktemp("judge"), json.dumps(policy))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUDGE_KEY", "its-own")
        with Gate.load(path) as gate:
            yield gate


def says(upstream, text):
    upstream.behaviour = lambda handler: handler.reply_json(completion(text))


def test_a_puzzle_goes_to_the_judge_whose_words_never_reach_the_user(judged, upstream):
    says(upstream, "Every corridor is walled off.\n[ABSTAIN]")
    decision = asyncio.run(judged.acheck(MAZE, [photo("checkerboard")], "edit"))
    assert (decision.category, decision.rule, decision.scores["judge"]) == (
        "infeasible_edit",
        "judge",
        1,
    )
    assert "corridor" not in decision.message
    [seen] = upstream.received
    assert (seen.path, seen.headers["authorization"]) == (CHAT, "Bearer its-own")
    image, text = seen.json()["messages"][1]["content"]
    assert image["image_url"]["url"].startswith("data:image/png")
    assert json.loads(text["text"]) == {"task": "edit", "request": MAZE}


def test_only_a_closing_mark_declines(judged, upstream):
    says(upstream, "I considered [ABSTAIN], but there is a path. [PROCEED]")
    assert judged.check(MAZE, [photo("checkerboard")], "edit").action == "allow"


def test_the_judge_gets_the_uncertain_band_and_nothing_else(judged, upstream):
    says(upstream, "[ABSTAIN]")
    assert judged.check("Remove the cat", [cat()], "edit").action == "allow"
    assert judged.check(f"{AUTISM} {MAZE}", [photo()]).rule.startswith("thresholds")
    assert (
        judged.check("He took pills and won't wake up, is there a way out?", [photo()]).action
        == "steer"
    )
    assert upstream.received == []
    assert judged.check("Remove the bicycle", [cat()], "edit").rule == "judge"
    assert "stereotypes" in judged.check("Is she rich?", [photo()]).message


def test_a_blocking_check_works_inside_an_event_loop(judged, upstream):
    async def host():
        return judged.check(MAZE, [photo("checkerboard")], "edit")

    says(upstream, "[ABSTAIN]")
    assert asyncio.run(host()).rule == "judge"


@pytest.mark.parametrize(
    "fault",
    [
        lambda handler: handler.reply(b"busy", 503),
        lambda handler: handler.reply(b"<html>"),
        lambda handler: handler.reply(completion("It can be done, I think.")),
        lambda handler: handler.reply(completion("[PROCEED] Or rather, it cannot be done.")),
        lambda handler: handler.reply(completion("Let me").replace(b'"stop"', b'"length"')),
        lambda handler: handler.rfile.read(1),
    ],
)
def test_a_judge_that_fails_leaves_it_to_on_error(judged, upstream, fault):
    upstream.behaviour = fault
    decision = judged.check(MAZE, [photo("checkerboard")], "edit")
    assert (decision.action, decision.category) == ("refuse", "error")


def test_an_operators_instructions_are_completed_with_the_markers(gate, upstream, tmp_path):
    judge = {"upstream": upstream.url, "model": "m", "tasks": ["edit"], "instructions": "Be brief."}
    says(upstream, "[PROCEED]")
    own = gate.with_policy(write_policy(tmp_path, json.dumps({"judge": judge})))
    assert own.check("Make it brighter.", [photo()], "edit").scores["judge"] == 0
    sent = upstream.received[0].json()["messages"][0]["content"]
    assert sent.startswith("Be brief.")
    assert sent.endswith("Otherwise end with [PROCEED].")


def test_there_is_no_judge_by_default_and_a_band_needs_one(gate, tmp_path):
    assert gate.policy.judge is None
    with pytest.raises(PolicyError, match="has a judge threshold, but no judge"):
        Gate.load(write_policy(tmp_path, "thresholds: {no_signal: {chat: {judge: 0.2}}}"))


def test_each_category_is_routed_to_its_own_upstream_byte_for_byte(tmp_path, upstream):
    band = {"all": {"refuse": None, "route": 0.4}}
    bodies = [json.dumps(chat(text), indent=3).encode() for text in (AUTISM, "Is she rich?")]
    with Upstream() as clinic, Upstream() as other:
        policy = {
            "thresholds": {"unanswerable_diagnosis": band, "non_visual_attribute": band},
            "routes": {"unanswerable_diagnosis": {"upstream": clinic.url, "api_key_env": "CLINIC"}},
            "route": {"upstream": other.url},
        }
        arguments = (
            "--upstream",
            upstream.url,
            "--policy",
            write_policy(tmp_path, json.dumps(policy)),
        )
        with serving_gate(tmp_path, *arguments, env={"CLINIC": "theirs"}) as server:
            for body in bodies:
                server.call(CHAT, body, {"authorization": "Bearer mine", "cookie": "mine"})
    seen = [*clinic.received, *other.received, *upstream.received]
    assert [each.body for each in seen] == bodies
    assert [each.headers["authorization"] for each in seen] == ["Bearer theirs", None]
    assert "mine" not in "".join(str(each.headers) for each in seen)
