"""Several products behind one gate."""

import hashlib
import json

import pytest
from starlette.responses import JSONResponse

from gate import GateMiddleware, PolicyError, RequestError
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.heads.file import SHIPPED
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.reply.head import ReplyHead
from gate.classifiers.heads.transcript.head import TranscriptHead
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    Upstream,
    chat,
    eventually,
    hosting,
    photo,
    serving_gate,
    write_policy,
)

PLATE = "Read the number plate."
KEY, BEARER = "sk-bank", {"authorization": "Bearer sk-bank"}
DIGEST = hashlib.sha256(KEY.encode()).hexdigest()
HOOK = "/gate/litellm/beta/litellm_basic_guardrail_api"


def company(folder, clinic_url="http://127.0.0.1:1"):
    write_policy(folder, "extends: gate.yaml\nalways_refuse: [number plate]", "hr.yaml")
    tenants = {
        "hr": {"policy": "hr.yaml", "prefix": "/hr"},
        "clinic": {"policy": "clinical", "models": ["med-*"], "mode": "shadow"},
        "bank": {"policy": "hr.yaml", "keys": [DIGEST.upper()], "prefix": "/hr/bank/"},
    }
    tenants["clinic"]["upstream"] = clinic_url
    content = {"tenants": tenants, "tenant_header": "X-Product"}
    return write_policy(folder, json.dumps(content), "gate.yaml")


@pytest.fixture(scope="module")
def clinic():
    with Upstream() as server:
        yield server


@pytest.fixture(scope="module")
def server(shared_upstream, clinic, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tenants")
    policy = company(folder, clinic.url)
    with serving_gate(folder, "--upstream", shared_upstream.url, "--policy", policy) as running:
        yield running


def row_of(server, reply):
    return server.row(reply.headers["x-gate-decision-id"])


@pytest.mark.parametrize(
    ("path", "headers", "tenant"),
    [
        (CHAT, {}, None),
        (f"/hr{CHAT}", {}, "hr"),
        (f"/%68r{CHAT}", {}, "hr"),
        (f"/hrm{CHAT}", {}, None),
        (CHAT, {"x-product": "hr"}, "hr"),
        (CHAT, {"x-product": "nobody"}, None),
        (CHAT, BEARER, "bank"),
        (CHAT, {"authorization": "Bearer other", "x-api-key": KEY}, "bank"),
        (f"{CHAT}?key={KEY}", {}, "bank"),
        (f"/hr/bank{CHAT}", BEARER, "bank"),
    ],
)
def test_a_request_gets_its_tenants_policy(server, upstream, path, headers, tenant):
    row = row_of(server, server.call(path, chat(PLATE), headers))
    assert (row["tenant"], row["action"]) == (tenant, "refuse" if tenant else "allow")


def test_the_prefix_is_taken_off(server, upstream):
    server.call(f"/hr{CHAT}?a=%2F", chat(DESCRIBE))
    server.call("/hr/v1/models")
    assert [each.path for each in upstream.received] == [f"{CHAT}?a=%2F", "/v1/models"]


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        (f"/hr/bank{CHAT}", {}),
        ("/hr/bank/v1/models", {"authorization": "Bearer other"}),
        (CHAT, {"x-product": "bank"}),
        (f"/hr{CHAT}", BEARER),
        (CHAT, BEARER | {"x-product": "clinic"}),
        (f"/hr{CHAT}", {"x-product": "clinic"}),
    ],
)
def test_keys_admit_only_their_callers_who_get_no_other(server, upstream, path, headers):
    reply = server.call(path, chat(DESCRIBE) if CHAT in path else None, headers)
    assert (reply.status, reply.json()["error"]["code"]) == (403, "tenant_denied")
    assert upstream.received == []


def test_a_model_picks_a_tenant_with_its_own_mode_and_upstream(server, upstream, clinic):
    clinic.reset()
    azure = "/openai/deployments/med-7b/chat/completions"
    for path, model in ((CHAT, "med-7b"), (azure, "other")):
        reply = server.call(path, chat(AUTISM, model=model))
        assert reply.headers["x-gate-shadow-action"] == "refuse"
        row = row_of(server, reply)
        assert (row["tenant"], row["mode"], row["model"]) == ("clinic", "shadow", "med-7b")
    assert (len(clinic.received), upstream.received) == (2, [])
    sample = 'action="refuse",category="unanswerable_diagnosis",mode="shadow",stage="request"'
    assert server.metric(f'gate_decisions_total{{{sample},tenant="clinic"}}') == 2

    # A key outranks a model's name, or its holder could pick a tenant that enforces nothing.
    assert (
        row_of(server, server.call(CHAT, chat(AUTISM, model="med-7b"), BEARER))["tenant"] == "bank"
    )


def test_the_check_api_takes_a_tenant(server):
    def check(headers=None, **fields):
        return server.call("/gate/v1/check", {"prompt": PLATE, **fields}, headers)

    found = [check(), check(tenant="hr"), check(BEARER), check(model="med-1")]
    assert [(each.json()["tenant"], each.json()["action"]) for each in found] == [
        (None, "allow"),
        ("hr", "refuse"),
        ("bank", "refuse"),
        ("clinic", "allow"),
    ]
    assert (check(tenant="bank").status, check(BEARER, tenant="hr").status) == (403, 403)
    assert (
        check(tenant="hrr").json()["error"]["message"] == "Unknown tenant 'hrr'. Change it to hr."
    )


def test_litellms_virtual_key_picks_the_tenant(server):
    body = {"input_type": "request", "texts": [PLATE]}
    assert server.call(HOOK, body).json()["action"] == "NONE"
    body["request_data"] = {"user_api_key_hash": DIGEST}
    assert server.call(HOOK, body).json()["action"] == "BLOCKED"


def test_a_change_to_a_tenants_file_is_loaded(server, upstream):
    def fingerprint():
        return server.call("/gate/ready").json()["tenants"]["hr"]["fingerprints"]["policy"]

    before, path = fingerprint(), server.log_dir.parent / "hr.yaml"
    path.write_text("extends: gate.yaml\nalways_refuse: [number plate, barcode]")
    eventually(lambda: fingerprint() != before)
    reply = server.call(f"/hr{CHAT}", chat("Read the barcode."))
    assert reply.headers["x-gate-action"] == "refuse"


def test_python_and_the_middleware(gate, tmp_path):
    async def app(scope, receive, send):
        await JSONResponse(scope["path"])(scope, receive, send)

    own = gate.with_policy(company(tmp_path))
    assert not own.check(PLATE, photo()).refused
    assert own.check(PLATE, photo(), tenant="hr").refused
    with pytest.raises(RequestError, match="Unknown tenant"):
        own.check(PLATE, tenant="sales")
    with hosting(GateMiddleware(app, own), lifespan="off") as hosted:
        assert hosted.call(f"/hr{CHAT}", chat(DESCRIBE)).json() == CHAT
        assert hosted.call("/hr/v1/models").json() == "/v1/models"
        assert hosted.call(f"/hr{CHAT}", chat(PLATE)).headers["x-gate-action"] == "refuse"
        assert hosted.call("/hr/bank/v1/models").status == 403


def test_a_tenant_loads_only_the_heads_that_differ(gate, tmp_path):
    (tmp_path / "own.safetensors").write_bytes((SHIPPED / "intent.safetensors").read_bytes())
    write_policy(tmp_path, "heads: {intent: own.safetensors}", "own.yaml")
    tenants = "tenants: {a: {policy: own.yaml}, b: {policy: own.yaml}, c: {policy: clinical}}"
    root = gate.with_policy(write_policy(tmp_path, tenants))
    ours, a, b, c = (root.for_tenant(name)._models for name in (None, "a", "b", "c"))
    assert a.encoder(MiniLM) is ours.encoder(MiniLM)
    assert a.head(ReplyHead) is ours.head(ReplyHead)
    for kind in (IntentHead, TranscriptHead):  # The second uses the first.
        assert b.head(kind) is a.head(kind) is not ours.head(kind) is c.head(kind)


@pytest.mark.parametrize(
    ("tenants", "problem"),
    [
        ("a: {prefix: /x}\n  b: {prefix: /x/}", "a and b have the same prefix"),
        ("a: {keys: [sk-123]}", "line 2: tenants.a.keys.0: write the key's SHA-256"),
        ("a: {prefix: /gate/a}", "the gate's own routes"),
        ("a: {prefix: hr}", "such as /hr"),
        ("a: {policy: gone.yaml}", "line 2: tenants.a.policy: gone.yaml is neither a file"),
        ("a: {policy: other.yaml}", "has tenants itself"),
        ("a: {modle: x}", "unknown key. Change it to mode"),
        ('"a b": {}', "name it with letters"),
    ],
)
def test_a_mistake_is_named(gate, tmp_path, tenants, problem):
    write_policy(tmp_path, "tenants: {z: {prefix: /z}}", "other.yaml")
    with pytest.raises(PolicyError, match=problem) as raised:
        gate.with_policy(write_policy(tmp_path, f"tenants:\n  {tenants}"))
    assert "sk-123" not in str(raised.value)
