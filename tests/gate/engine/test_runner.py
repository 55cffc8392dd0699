"""The engine alone, on stages that need no model."""

import asyncio
import threading

import pytest

from gate import Decision, Limits, ModelReply, Network, OverloadedError, Request, RequestError
from gate.engine.conclusion import conclude
from gate.engine.pools import make_pools
from gate.engine.result import Result
from gate.engine.runner import Engine
from gate.engine.stage import PixelStage, Stage
from gate.engine.state import Review, Settings, State
from gate.pictures import Picture
from gate.policies import wording
from gate.policies.loading import load_policy

TRAIT, ABSENT = "non_visual_attribute", "absent_referent"
DEFAULT = load_policy()
REVIEW = Review(Decision(id="0", action="steer"), ModelReply, checks_content=True)


def stage(*, base=Stage, quick=False, **fields):
    """It returns `gives`, and notes the threads that ran it."""

    class Toy(base):
        def is_quick(self, state):
            return quick

        def run(self, state):
            self.threads.append(threading.current_thread().name.partition("_")[0])
            return self.gives(state) if callable(self.gives) else Result(scores=self.gives)

    made = Toy()
    vars(made).update({"threads": [], "gives": {}} | fields)
    return made


def fails(*_):
    raise RuntimeError("injected")


def state(prompt="the cat", on_error="refuse", **fields):
    policy = DEFAULT.model_copy(update={"on_error": on_error})
    request = Request(prompt=prompt, task="locate", pictures=(Picture("p", b"file"),))
    return State(Settings(policy, None, Limits(), Network()), request, **fields)


@pytest.fixture
def pools():
    made = make_pools("cpu")
    yield made
    for pool in made.values():
        pool.shutdown()


@pytest.fixture(params=["blocking", "async"])
def run(request, pools):
    def run(stages, start, finish=conclude):
        engine = Engine(stages, pools)
        if request.param == "blocking":
            return engine.run(start, finish)
        return asyncio.run(engine.arun(start, finish, None))

    return run


def test_a_stage_sees_the_results_before_it_and_nothing_is_changed(run):
    def doubles(given):
        return Result(scores={ABSENT: 2 * given.of_request.scores[TRAIT]})

    start = state()
    decision = run([stage(gives={TRAIT: 0.1}), stage(gives=doubles, pool="image")], start)
    assert (decision.scores, list(decision.timings_ms)) == ({TRAIT: 0.1, ABSENT: 0.2}, ["text"])
    assert (start.of_request, start.timings_ms) == (Result(), {})


def test_only_quick_stages_of_a_small_request_run_on_the_event_loop(pools):
    stages = [stage(quick=True), stage(), stage(quick=True), stage(pool="image")]
    for prompt in ("short", "long " * 1000):
        asyncio.run(Engine(stages, pools).arun(state(prompt), conclude, None))
    assert [each.threads for each in stages] == [
        ["MainThread", "gate-text"],
        ["gate-text"] * 2,
        ["gate-text"] * 2,
        ["gate-image"] * 2,
    ]


def test_a_blocking_run_leaves_the_callers_thread_only_for_the_network(pools):
    stages = [stage(), stage(pool="image"), stage(pool="network")]
    Engine(stages, pools).run(state(), conclude)
    assert [each.threads for each in stages] == [["MainThread"], ["MainThread"], ["gate-network"]]


@pytest.mark.parametrize("on_error", ["refuse", "allow"])
@pytest.mark.parametrize(
    "fault",
    [
        {"gives": fails},
        {"applies": fails},
        {"skip_reason": fails},
        {"gives": {TRAIT: float("nan")}},
        {"gives": {TRAIT: float("inf")}},
        {"gives": lambda _: None},
    ],
)
def test_any_failure_is_left_to_on_error_and_later_stages_still_run(run, fault, on_error):
    stages = [stage(scores=(TRAIT,), **fault), stage(gives={ABSENT: 0.1})]
    found = run(stages, state(on_error=on_error), lambda done: done)
    assert (found.verdict().action, found.verdict().rule) == (on_error, "on_error")
    assert (found.result.skipped, found.result.scores) == ({TRAIT: "error"}, {ABSENT: 0.1})


def test_a_failure_to_say_whether_a_stage_is_quick_is_one_too(pools):
    engine = Engine([stage(is_quick=fails)], pools)
    assert asyncio.run(engine.arun(state(), conclude, None)).rule == "on_error"


@pytest.mark.parametrize(
    ("scores", "on_error", "action"),
    [({"emergency": 1.0}, "refuse", "steer"), ({TRAIT: 1.0}, "allow", "refuse")],
)
def test_what_was_found_stands_whatever_else_fails(run, scores, on_error, action):
    stages = [stage(gives=fails), stage(gives=scores), stage(gives=fails)]
    assert run(stages, state(on_error=on_error)).action == action


def test_bad_input_is_the_callers_error_unless_there_is_an_emergency(run):
    def rejects(_):
        raise RequestError("Image p is damaged.")

    with pytest.raises(RequestError, match="damaged"):
        run([stage(gives=rejects)], state(on_error="allow"))
    assert run([stage(gives={"emergency": 1.0}), stage(gives=rejects)], state()).action == "steer"


def test_a_refusal_stands_if_its_wording_fails(run, monkeypatch):
    monkeypatch.setattr(wording, "refusal", fails)
    decision = run([stage(gives={TRAIT: 1.0})], state(on_error="allow"))
    assert (decision.category, decision.message) == (TRAIT, DEFAULT.wording["en"].custom)


def test_a_reply_is_withheld_if_its_request_cannot_be_read_again(run):
    stages = [stage(gives=fails, purposes=("request", "reply")), stage(gives=fails)]
    decision = run(stages, state(review=REVIEW))
    assert (decision.stage, decision.category, decision.timings_ms) == ("reply", "error", {})
    assert stages[1].threads == []


def test_pixels_are_scored_when_the_verdict_needs_them_or_else_by_the_sample(pools):
    pixels = stage(base=PixelStage, scores=(ABSENT,), gives={ABSENT: 0.9})
    judge = stage(pool="network")
    assert Engine([pixels], pools).run(state(), conclude).category == ABSENT

    engine = Engine([stage(gives={TRAIT: 1.0}), pixels, judge], pools)
    decided = engine.run(state(), lambda done: done)
    assert decided.result.skipped == {ABSENT: "not_needed"}
    sampled = engine.sample(decided).result
    assert (sampled.scores[ABSENT], sampled.skipped, len(judge.threads)) == (0.9, {}, 1)

    pixels.gives = fails  # The row must still replay to the verdict that was given.
    assert engine.sample(decided).result == decided.result._replace(skipped={ABSENT: "error"})


def test_a_full_pool_refuses_work_and_the_others_go_on(pools):
    release = threading.Event()
    slow = Engine([stage(pool="image", gives=lambda _: release.wait(60) and Result())], pools)

    async def crowd():
        waiting = [asyncio.ensure_future(slow.arun(state(), conclude, 1)) for _ in range(4)]
        text = await Engine([stage()], pools).arun(state(), conclude, 1)
        release.set()
        return [text, *await asyncio.gather(*waiting, return_exceptions=True)]

    assert list(map(type, asyncio.run(crowd()))) == [Decision] * 4 + [OverloadedError]
