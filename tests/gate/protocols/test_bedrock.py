"""boto3 through the gate, to a local mock that verifies signatures as AWS specifies them."""

import hashlib
import hmac
import json
import re
import ssl
from urllib.parse import quote

import pytest
import trustme
from botocore.exceptions import ClientError

from tests.clients import (
    CLAUDE,
    NO_AWS_SETTINGS,
    TOKENS_OUT,
    BedrockConverse,
    BedrockInvoke,
    bedrock,
)
from tests.gate.protocols.test_refusals import GUESS
from tests.support import (
    AUTISM,
    DESCRIBE,
    GATE,
    JAUNDICE,
    STROKE,
    photo,
    run,
    serving_gate,
    write_policy,
)

KEY, REGION = "a-callers-key", "eu-west-1"
GATES_OWN = NO_AWS_SETTINGS | {
    "AWS_ACCESS_KEY_ID": "TESTGATE",
    "AWS_SECRET_ACCESS_KEY": "the-gates-secret",
    "AWS_SESSION_TOKEN": "the-gates-token",
}
TENANTS = {"app": {"keys": [hashlib.sha256(KEY.encode()).hexdigest()]}}
ARN = "arn:aws:bedrock:eu-west-1:111122223333:application-inference-profile/abc123"
both_apis = pytest.mark.parametrize("kind", [BedrockConverse, BedrockInvoke])


def is_signed_by_the_gate(handler):
    """Written from the specification, so that it shares no code with the signer."""
    pattern = r"AWS4-HMAC-SHA256 Credential=TESTGATE/(\S+), SignedHeaders=(\S+), Signature=(\w+)"
    if not (found := re.fullmatch(pattern, handler.headers.get("authorization", ""))):
        return False
    scope, names, signature = found.groups()
    time = handler.headers["x-amz-date"]
    lines = [f"{name}:{','.join(handler.headers.get_all(name))}\n" for name in names.split(";")]
    body = hashlib.sha256(handler.body).hexdigest()
    canonical = "\n".join((handler.command, quote(handler.path), "", "".join(lines), names, body))
    text = "\n".join(
        ("AWS4-HMAC-SHA256", time, scope, hashlib.sha256(canonical.encode()).hexdigest())
    )
    key = b"AWS4" + GATES_OWN["AWS_SECRET_ACCESS_KEY"].encode()
    for part in (time[:8], REGION, "bedrock", "aws4_request", text):
        key = hmac.digest(key, part.encode(), "sha256")
    is_complete = {"host", "x-amz-date", "x-amz-security-token"} <= set(names.split(";"))
    return is_complete and key.hex() == signature


def verifying(behaviour):
    def behave(handler):
        if is_signed_by_the_gate(handler):
            return behaviour(handler)
        return handler.reply(b"{}", 403, [("x-amzn-errortype", "InvalidSignatureException")])

    return behave


def connection(server):
    return {
        "url": f"https://127.0.0.1:{server.port}",
        "verify": str(server.log_dir.parent / "ca.pem"),
    }


def calling(kind, server, **credentials):
    options = connection(server)
    client = kind(options.pop("url"))
    client.credentials = options | credentials
    return client


@pytest.fixture(scope="module")
def signing(shared_upstream, tmp_path_factory):
    """One tenant has an upstream of its own, for which nothing is signed."""
    folder, authority = tmp_path_factory.mktemp("signing"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "a.pem")
    authority.configure_trust(trusting := ssl.create_default_context())
    tenants = TENANTS | {"unsigned": {"prefix": "/unsigned", "upstream": shared_upstream.url}}
    policy = write_policy(folder, json.dumps({"tenants": tenants}))
    arguments = ("--upstream", shared_upstream.url, "--policy", policy, "--tls-cert", "a.pem")
    arguments += ("--upstream-aws-region", REGION)
    with serving_gate(folder, *arguments, env=GATES_OWN, tls=trusting) as server:
        yield server


def test_the_mock_takes_botocores_signature_and_no_other(upstream):
    upstream.behaviour = verifying(BedrockConverse("").answering("Hello", stream=False))
    own = {key.lower(): value for key, value in GATES_OWN.items() if key not in NO_AWS_SETTINGS}
    with bedrock(upstream.url, region=REGION, **own) as client:
        assert client.converse(modelId=ARN)["stopReason"] == "end_turn"
    own["aws_secret_access_key"] = "another"  # noqa: S105
    with bedrock(upstream.url, region=REGION, **own) as client, pytest.raises(ClientError):
        client.converse(modelId=ARN)


@both_apis
@pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
@pytest.mark.parametrize("shown", ["bearer", "aws_session_token"])
def test_a_known_caller_is_refused_answered_and_steered_under_the_gates_signature(
    signing, upstream, kind, stream, shown
):
    client = calling(kind, signing, **{shown: KEY})
    upstream.behaviour = verifying(client.answering("Call now.", stream=stream))
    assert client.ask(AUTISM, stream=stream).refused
    assert [client.ask(text, stream=stream).text.strip() for text in (DESCRIBE, STROKE)] == [
        "Call now."
    ] * 2
    allowed, steered = upstream.received
    assert (b"emergency number" in allowed.body, b"emergency number" in steered.body) == (
        False,
        True,
    )
    assert KEY not in str(allowed.headers)
    assert "the-gates" not in signing.output.read_text()


def test_an_arn_and_an_unscored_route_are_signed_too(signing, upstream):
    upstream.behaviour = verifying(lambda handler: handler.reply_json(b'{"inputTokens": 3}'))
    messages = [{"role": "user", "content": [{"text": "Hello"}]}]
    with bedrock(**connection(signing), bearer=KEY) as client:
        headers = client.converse(modelId=ARN, messages=messages)["ResponseMetadata"]["HTTPHeaders"]
        counted = client.count_tokens(modelId=CLAUDE, input={"converse": {"messages": messages}})
    row = signing.row(headers["x-gate-decision-id"])
    assert (row["model"], row["tenant"], counted["inputTokens"]) == (ARN, "app", 3)


@both_apis
@pytest.mark.parametrize("credentials", [{}, {"bearer": "another"}])
def test_the_gate_lends_its_credentials_to_no_one_else(signing, upstream, kind, credentials):
    with pytest.raises(ClientError, match=r"AccessDeniedException.*whose key a tenant lists"):
        calling(kind, signing, **credentials).ask(DESCRIBE)
    assert (signing.call("/v1/models").status, upstream.received) == (403, [])


@both_apis
def test_without_signing_a_bearer_key_passes_through(signing, upstream, kind):
    client = calling(kind, signing, bearer="a-bedrock-key")
    client.url += "/unsigned"
    upstream.behaviour = client.answering("Call now.", stream=False)
    assert client.ask(STROKE).text == "Call now."
    assert upstream.received[0].headers["authorization"] == "Bearer a-bedrock-key"


@pytest.mark.parametrize("stream", [False, True])
def test_a_replaced_reply_keeps_its_usage(sidecar, upstream, stream):
    upstream.behaviour = BedrockConverse("").answering(GUESS, stream=stream)
    image = {"image": {"format": "jpeg", "source": {"bytes": photo()}}}
    options = {
        "modelId": CLAUDE,
        "messages": [{"role": "user", "content": [image, {"text": JAUNDICE}]}],
    }
    with bedrock(sidecar.url) as client:
        if stream:
            *_, stop, last = client.converse_stream(**options)["stream"]
            done = stop["messageStop"] | last["metadata"]
        else:
            done = client.converse(**options)
    assert (done["stopReason"], done["usage"]["outputTokens"]) == (
        "guardrail_intervened",
        TOKENS_OUT,
    )


@pytest.mark.parametrize(("choice", "action"), [({"any": {}}, "refuse"), ({"auto": {}}, "steer")])
def test_a_tools_fields_are_read(sidecar, upstream, choice, action):
    field = "sexual_orientation"
    schema = {"type": "object", "properties": {field: {"type": "string"}}, "required": [field]}
    tools = [{"toolSpec": {"name": "record", "inputSchema": {"json": schema}}}]
    image = {"image": {"format": "jpeg", "source": {"s3Location": {"uri": "s3://bucket/a.jpg"}}}}
    turn = {"role": "user", "content": [image, {"text": "Fill this in."}]}
    body = {"messages": [turn], "toolConfig": {"tools": tools, "toolChoice": choice}}
    reply = sidecar.call("/model/m/converse", body)
    assert reply.headers["x-gate-action"] == action


@pytest.mark.parametrize(
    ("tenants", "cause"), [({}, "tenant with keys"), (TENANTS, "no AWS credentials")]
)
def test_signing_does_not_start_without_callers_or_credentials(tmp_path, upstream, tenants, cause):
    options = ("--upstream", upstream.url, "--upstream-aws-region", REGION)
    nothing = dict.fromkeys(GATES_OWN, "") | NO_AWS_SETTINGS
    words = (
        *GATE,
        "serve",
        *options,
        "--policy",
        write_policy(tmp_path, json.dumps({"tenants": tenants})),
    )
    done = run(*words, env=nothing, cwd=tmp_path, timeout=120)
    assert (done.returncode != 0, cause in done.stderr, "Traceback" in done.stderr) == (
        True,
        True,
        False,
    )
