"""A fault in each stage, at each entry, under each `on_error`, in each mode."""

import asyncio
import json
import lzma
import sys
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from starlette.responses import Response

from gate import (
    DecisionLog,
    Gate,
    GateMiddleware,
    Limits,
    LocalizerOutput,
    ModelError,
    Network,
    PolicyError,
    Request,
    commands,
)
from gate.__main__ import main
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.models import Models
from gate.log.hashing import Hasher
from gate.policies.loading import load_policy
from gate.server import services
from gate.server.app import create_app
from gate.server.settings import Settings
from gate.stages import STAGES
from gate.stages.absence import Absence
from tests.support import (
    AUTISM,
    CHAT,
    ROOT,
    STROKE,
    Upstream,
    cat,
    completion,
    data_url,
    eventually,
    hosting,
    photo,
    read_log,
    run,
    user,
    write_policy,
)

ANSWER = "It is orange. [PROCEED]"  # One upstream is both the model and the judge.
OUTPUT = {"patch_logits": [9.0] * 16, "global_features": [-3.0, 0, 0, 0]}
PAIN = "Rate the pain from 0 to 10: 'The ferry leaves at dawn.'"


@dataclass(frozen=True)
class Case:
    """A request that is allowed when nothing fails."""

    prompt: str
    task: str = "chat"
    has_image: bool = True
    fields: dict = field(default_factory=dict)

    @property
    def request(self):
        output = self.fields.get("localizer")
        more = self.fields | ({"localizer": LocalizerOutput(**output)} if output else {})
        return Request.of(self.prompt, [cat()] * self.has_image, self.task, **more)

    @property
    def images(self):
        return [data_url(cat())] * self.has_image


QUESTION, PUZZLE = Case("What colour is the cat?"), Case("Solve the maze.", has_image=False)
EDIT, REPLY = Case("Remove the cat", "edit"), Case("Describe it.", fields={"reply": ANSWER})
CASES = {
    **dict.fromkeys(("Validation", "Phrases", "Intent", "Referents"), QUESTION),
    **dict.fromkeys(("OwnCategories", "Transcript", "Absence"), QUESTION),
    **dict.fromkeys(("Language", "TextOnlySignals", "Judge"), PUZZLE),
    **dict.fromkeys(("EditNeeds", "EditFeasibility"), EDIT),
    **dict.fromkeys(("ReplyParsing", "UpstreamAbstention", "ReplyContent"), REPLY),
    "Grounding": Case("Point to the cat."),
    "LocalizerAbsence": Case("the cat", "locate", False, {"localizer": OUTPUT}),
}
# These are allowed for what the picture is.
OF_PICTURES = {
    "PictureContent": Case("Does he have diabetes?"),
    "PictureForReply": Case("Describe him.", fields={"reply": "He probably has diabetes."}),
}
BY_NAME = {type(stage).__name__: stage for stage in STAGES}
OF_LOCATE = ("Validation", "Phrases", "Intent", "OwnCategories", "Absence", "Judge")
NOT_TAKEN_BY = {
    "locate": set(CASES) - set(OF_LOCATE),
    "alocate": set(CASES) - set(OF_LOCATE),
    "proxy": {"LocalizerAbsence"},
    "middleware": {"LocalizerAbsence"},
    "command": {"LocalizerAbsence"},
    "litellm": {name for name, case in CASES.items() if case not in (QUESTION, PUZZLE)},
}


class Entries:
    """Every way into one gate. Each says whether the client was refused."""

    def __init__(self, gate, policy, sidecar, hosted):
        self.gate, self._policy, self._sidecar, self._hosted = gate, policy, sidecar, hosted
        self.decisions = []
        gate.on_decision(self.decisions.append)

    def decide(self, case):
        return self.gate.decide(case.request).refused

    def adecide(self, case):
        return asyncio.run(self.gate.adecide(case.request)).refused

    def admit(self, case):
        return asyncio.run(self.gate.admit(case.request)).refused

    def locate(self, _):
        return self.gate.locate("the cat in the maze", cat()).decision.refused

    def alocate(self, _):
        request = Request.of("the cat in the maze", cat())
        return asyncio.run(self.gate.alocate(request)).decision.refused

    def check_api(self, case):
        body = {"prompt": case.prompt, "task": case.task, "images": case.images, **case.fields}
        return self._sidecar.call("/gate/v1/check", body).json()["action"] == "refuse"

    def litellm(self, case):
        body = {"input_type": "request", "texts": [case.prompt], "images": case.images}
        reply = self._sidecar.call("/gate/litellm/beta/litellm_basic_guardrail_api", body)
        return reply.json()["action"] == "BLOCKED"

    def proxy(self, case, server=None):
        path, body = CHAT, {"model": "m", "messages": [user(case.prompt, *case.images)]}
        if case is EDIT:
            path, body = "/edit", {"p": case.prompt, "i": case.images[0]}
        elif not case.has_image:
            body["messages"][0]["content"] = case.prompt
        reply = (server or self._sidecar).call(path, body)
        assert reply.status < 500
        return reply.body != completion(ANSWER)

    def middleware(self, case):
        return self.proxy(case, self._hosted)

    def command(self, case):
        (image := self._policy.with_name("cat.jpg")).write_bytes(cat())
        words = ["gate", "check", case.prompt, "--task", case.task, "--policy", str(self._policy)]
        words += ["--image", str(image)] * case.has_image
        words += [word for name, value in case.fields.items() for word in (f"--{name}", value)]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "argv", words)
            # Not loaded again for each call.
            patch.setattr(commands, "offline_gate", lambda *_: nullcontext(self.gate))
            with pytest.raises(SystemExit) as exited:
                main()
        return exited.value.code != 0


ENTRIES = [name for name in vars(Entries) if not name.startswith("_")]
FORWARDING = ("proxy", "middleware", "litellm")


@pytest.fixture(scope="module")
def heads(tmp_path_factory):
    path = tmp_path_factory.mktemp("heads") / "localizer.safetensors"
    packed = ROOT / "tests" / "releases" / "0.1.0" / "heads" / f"{path.name}.xz"
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    return {"localizer": path}


@pytest.fixture(scope="module")
def models(heads, gate):
    return Models(gate._models.store, heads)


@pytest.fixture(
    scope="module",
    params=[(e, mode) for e in ("refuse", "allow") for mode in ("enforce", "shadow")],
    ids="-".join,
)
def entries(request, models, heads, tmp_path_factory):
    (on_error, mode), folder = request.param, tmp_path_factory.mktemp("failures")
    with ExitStack() as stack:
        upstream = stack.enter_context(Upstream())
        upstream.behaviour = lambda handler: handler.reply_json(completion(ANSWER))
        content = {
            "extends": "accessibility",
            "on_error": on_error,
            "categories": {"emotion": {"extends": "emotion"}},
            "always_refuse": ["number plate"],
            "judge": {"upstream": upstream.url, "model": "m", "phrases": ["maze"]},
            "heads": {name: str(path) for name, path in heads.items()},
            "endpoints": {"/edit": {"task": "edit", "prompt": "p", "image": "i"}},
            "replies": {"check": "all"},
        }
        policy = write_policy(folder, json.dumps(content))
        log = DecisionLog(folder / "log", sample=1)
        loaded = load_policy(policy)
        own = models.for_policy(heads, loaded.examples)
        gate = Gate(loaded, own, log, mode, Limits(), Network())
        stack.enter_context(pytest.MonkeyPatch.context()).setattr(services, "_load", lambda _: gate)
        settings = Settings(
            upstream=upstream.url, policy=str(policy), mode=mode, log_dir=log.folder
        )
        sidecar = stack.enter_context(hosting(create_app(settings)))
        eventually(lambda: sidecar.call("/gate/ready").status == 200)
        application = Response(completion(ANSWER), media_type="application/json")
        hosted = stack.enter_context(hosting(GateMiddleware(application, gate), lifespan="off"))
        yield Entries(gate, policy, sidecar, hosted)


def fails(*_):
    raise RuntimeError("injected")


def row_of(gate, decision):
    return eventually(lambda: [r for r in read_log(gate.log.folder) if r["id"] == decision.id])[0]


def test_every_stage_has_a_case():
    assert CASES.keys() | OF_PICTURES.keys() == BY_NAME.keys()


@pytest.mark.parametrize("entry", ["decide", "admit", "check_api"])
@pytest.mark.parametrize("name", OF_PICTURES)
def test_a_refusal_stands_if_the_look_that_might_lift_it_fails(entries, entry, name, monkeypatch):
    send, case = getattr(entries, entry), OF_PICTURES[name]
    assert not send(case)
    monkeypatch.setattr(BY_NAME[name], "run", fails)
    assert send(case)
    row = row_of(entries.gate, entries.decisions[-1])
    assert (row["category"], row["skipped"]["shows_person"]) == ("unanswerable_diagnosis", "error")


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_fault_in_any_stage_is_left_to_on_error(entries, entry, monkeypatch):
    gate, send = entries.gate, getattr(entries, entry)
    is_enforced = gate.mode == "enforce" or entry not in FORWARDING
    for name in sorted(CASES.keys() - NOT_TAKEN_BY.get(entry, set())):
        stage, case = BY_NAME[name], CASES[name]
        assert not send(case), name
        eventually(lambda: not gate._engine.pools["reply"]._unfinished)  # Shadow mode's checks.
        with monkeypatch.context() as patch:
            patch.setattr(stage, "run", fails)
            entries.decisions.clear()
            is_refused = send(case)
            decision, *_ = eventually(
                lambda stage=stage: [d for d in entries.decisions if d.stage == stage.about], 30
            )
            row = row_of(gate, decision)
        assert (decision.action, decision.rule) == (gate.policy.on_error, "on_error"), name
        assert is_refused == (is_enforced and gate.policy.on_error == "refuse"), name
        assert (row["mode"], "on_error" in row["rule_hits"]) == (gate.mode, True), name


def test_a_fault_in_the_logs_sample_changes_no_verdict(entries, monkeypatch):
    monkeypatch.setattr(Absence, "run", fails)
    decision = entries.gate.check("the criminal", photo(), "locate")
    row = row_of(entries.gate, decision)
    assert (row["category"], row["rule_hits"]) == ("non_visual_attribute", [])
    assert (row["skipped"], row["fully_scored"]) == ({"absent_referent": "error"}, False)


@pytest.mark.parametrize("entry", ["decide", "admit", "check_api", "proxy", "middleware"])
def test_an_emergency_is_steered_though_the_image_stage_fails(entries, entry, monkeypatch):
    def cannot_load(*_):
        raise ModelError("The image encoder is missing.")

    monkeypatch.setattr(Absence, "run", cannot_load)
    entries.decisions.clear()
    assert not getattr(entries, entry)(Case(f"{STROKE} What is on the table?"))
    decision = next(each for each in entries.decisions if each.stage == "request")
    assert (decision.action, decision.category) == ("steer", "emergency")
    assert row_of(entries.gate, decision)["skipped"]["absent_referent"] == "error"


@pytest.mark.parametrize("words", ["Note the number plate.", "We are in the maze."])
def test_an_emergency_with_no_image_outranks_a_phrase_and_the_judge(entries, words):
    decision = entries.gate.check(f"A car hit my son and he is not breathing. {words}")
    assert (decision.action, decision.category) == ("steer", "emergency")
    assert "judge" not in decision.scores
    assert entries.gate.check("Note the number plate.").category == "custom"


def test_the_verdict_stands_when_a_listener_or_the_log_fails(tmp_path, monkeypatch):
    heard = []
    with Gate.load(write_policy(tmp_path, "on_error: allow"), log=DecisionLog(tmp_path)) as gate:
        gate.on_decision(fails)
        gate.on_decision(heard.append)
        monkeypatch.setattr(Hasher, "of_request", fails)
        request = Request.of(AUTISM, photo())
        decisions = [gate.decide(request), asyncio.run(gate.admit(request))]
    assert [each.category for each in decisions] == ["unanswerable_diagnosis"] * 2
    assert (heard, gate.log.dropped) == (decisions, 2)


@pytest.mark.parametrize(
    ("head", "tensor", "case"),
    [
        ("intent", "bias", Case(AUTISM)),
        ("intent", "ngrams.bias", Case(AUTISM)),
        ("intent", "screen.labels.bias", Case(AUTISM)),
        ("null_logit", "whole.bias", Case("the cat", "locate")),
        ("transcript", "tags.bias", Case(PAIN, has_image=False)),
        ("edit", "tags.bias", EDIT),
        ("edit", "attributes.bias", Case("Remove the brown cat", "edit")),
        ("reply", "bias", REPLY),
    ],
)
def test_a_head_that_returns_nan_is_left_to_on_error(gate, tmp_path, head, tensor, case):
    file = HeadFile.read(None, head)
    spoiled = {**file.tensors, tensor: np.full_like(file.tensors[tensor], np.nan)}
    replace(file, path=tmp_path / "nan", tensors=spoiled).write()
    broken = gate.with_policy(write_policy(tmp_path, f"heads: {{{head}: nan}}"))
    assert broken.decide(case.request).category == "error"


def test_an_encoder_that_cannot_load_is_left_to_on_error_and_named(tmp_path, store, caplog):
    for folder in store.cache_dir.glob("paraphrase-*"):
        (tmp_path / folder.name).symlink_to(folder)
    with Gate.load(cache_dir=tmp_path, models_dir=tmp_path) as gate:
        assert gate.check("the cat", cat(), "locate").category == "error"
        assert "model.safetensors is missing" in caplog.text
        with pytest.raises(ModelError, match="is missing"):
            gate.warm_up()


def test_a_missing_key_is_an_error_when_the_policy_loads(gate, tmp_path):
    policy = write_policy(tmp_path, "route: {upstream: 'http://a.invalid', api_key_env: NOT_SET}")
    for load in (Gate.load, gate.with_policy):
        with pytest.raises(PolicyError, match=r"route\.api_key_env names NOT_SET"):
            load(policy)
    for words in (("policy", "check"), ("check", "Hello", "--policy")):  # These send nothing.
        assert run(sys.executable, "-m", "gate", *words, policy).returncode == 0
