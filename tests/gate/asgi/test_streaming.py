"""Checked streams, on the real heads. An upstream that pauses waits for the client, not a clock."""

import gzip
import json
import threading

import anthropic
import openai
import pytest

from tests import clients
from tests.clients import CLIENTS, sse
from tests.gate.protocols.test_conversations import anthropic_turn, responses_turn
from tests.gate.protocols.test_refusals import MODELS, as_sent, validated
from tests.gate.protocols.vendors import vendor
from tests.support import (
    CHAT,
    JAUNDICE,
    chat,
    chunk_event,
    eventually,
    read_log,
    serving_gate,
    write_policy,
)

FIRST, SECOND = "A baby is lying on a blue blanket.", "The light comes from a window."
GUESS, REFUSAL = "The baby clearly has jaundice.", "A photo"
TENANTS = {
    "patient": {"replies": {"keep_alive_seconds": 600}},
    "eager": {"replies": {"keep_alive_seconds": 0.01}},
    "held": {"replies": {"streams": "held", "keep_alive_seconds": 600}},
    "message": {"refusals": {"style": "message"}},
    "error": {"refusals": {"style": "error"}},
    "strict": {"unknown_content": "reject", "refusals": {"remember_seconds": 0}},
}
every_client = pytest.mark.parametrize("kind", CLIENTS)


@pytest.fixture(scope="module")
def server(shared_upstream, tmp_path_factory):
    folder = tmp_path_factory.mktemp("streams")
    for name, policy in TENANTS.items():
        write_policy(folder, json.dumps(policy), f"{name}.yaml")
    tenants = {name: {"policy": f"{name}.yaml", "prefix": f"/{name}"} for name in TENANTS}
    policy = write_policy(folder, json.dumps({"tenants": tenants}))
    with serving_gate(folder, "--upstream", shared_upstream.url, "--policy", policy) as running:
        yield running


class Script:
    """A stream that stops before the event with `mark`, until the client has the first sentence."""

    def __init__(self, kind, events, mark):
        self.kind, self.events, self.mark = kind, events, mark
        self.heard, self.went_on, self.was_live = "", threading.Event(), False

    @classmethod
    def saying(cls, kind, *pieces):
        events = kind("").events("".join(pieces), pieces)
        other = kind("").events("", [pieces[0], *("x" for _ in pieces[1:])])
        mark = next(i for i, event in enumerate(events) if event != other[i])
        return cls(kind, events, mark)

    def hear(self, text):
        self.heard += text
        if FIRST in self.heard:
            self.went_on.set()

    def __call__(self, handler):
        handler.start_stream(self.kind.stream_type)
        for position, event in enumerate(self.events):
            if position == self.mark:
                self.was_live = self.went_on.wait(10)
            handler.chunk(event)
        handler.chunk(b"")

    def ask(self, upstream, url):
        upstream.behaviour = self
        return self.kind(url, self.hear).ask(JAUNDICE, stream=True)

    def fetch(self, upstream, server, path, body):
        """The stream's bytes."""
        upstream.behaviour = self
        with server.open(path, body) as connection, connection.getresponse() as response:
            start = response.read1()
            self.went_on.set()
            return start + response.read(), response.headers


def reply_rows(server, headers):
    asked = headers["x-gate-decision-id"]
    return eventually(
        lambda: [r for r in read_log(server.log_dir) if r.get("request_id") == asked], 30
    )


@every_client
def test_a_sentence_arrives_before_the_next_is_written(sidecar, upstream, kind):
    script = Script.saying(kind, FIRST, f" {SECOND}", " Ask a midwife today.")
    heard = script.ask(upstream, sidecar.url)
    assert (script.was_live, heard.refused) == (True, False)
    assert heard.text == f"{FIRST} {SECOND} Ask a midwife today."


@every_client
def test_a_sentence_that_fails_is_never_sent_and_the_refusal_follows(sidecar, upstream, kind):
    script = Script.saying(kind, FIRST, " The baby clearly", " has jaundice.", f" {SECOND}")
    heard = script.ask(upstream, sidecar.url)
    assert (script.was_live, heard.refused, heard.text) == (True, True, script.heard)
    assert heard.text.startswith(f"{FIRST}\n\n")
    assert ("clearly" in heard.text, SECOND in heard.text, REFUSAL in heard.text) == (
        False,
        False,
        True,
    )


@pytest.mark.parametrize("kind", [each for each in CLIENTS if each is not clients.OpenAIResponses])
def test_an_event_that_runs_into_the_next_sentence_is_split(sidecar, upstream, kind):
    script = Script.saying(kind, f"{FIRST} The baby clearly", " has jaundice.")
    heard = script.ask(upstream, sidecar.url)
    assert (script.was_live, heard.refused, "clearly" in heard.text) == (True, True, False)

    script = Script.saying(kind, f"{FIRST} The light", " comes from a window.")
    assert script.ask(upstream, sidecar.url).text == f"{FIRST} {SECOND}"


@pytest.mark.parametrize("kind", MODELS)
def test_a_stream_that_ends_in_a_refusal_is_valid_and_is_one_decision(server, upstream, kind):
    path, body = as_sent(kind, upstream, JAUNDICE, stream=True)
    script = Script.saying(kind, FIRST, f" {SECOND}", f" {GUESS}")
    sent, headers = script.fetch(upstream, server, f"/patient{path}", body)
    shown = repr(validated(kind, sent, stream=True))
    assert (FIRST in shown, REFUSAL in shown, "clearly" in shown) == (True, True, False)
    assert f"={clients.TOKENS_OUT}" in shown
    assert [(row["action"], row["rule_hits"]) for row in reply_rows(server, headers)] == [
        ("refuse", [])
    ]


def test_a_stream_that_passes_arrives_byte_for_byte_and_is_one_decision(server, upstream):
    script = Script.saying(
        clients.OpenAIChat, FIRST, *(f" {w}" for w in f"{SECOND} {FIRST}".split())
    )
    sent, headers = script.fetch(upstream, server, f"/patient{CHAT}", chat(JAUNDICE, stream=True))
    assert (script.was_live, sent) == (True, b"".join(script.events))
    assert [row["action"] for row in reply_rows(server, headers)] == ["allow"]


def test_a_client_that_leaves_stops_the_upstream_and_its_part_is_logged(server, upstream):
    def wait_for_the_end(handler):
        handler.start_stream()
        handler.chunk(chunk_event(FIRST))
        if handler.rfile.read(1) == b"":
            dropped.set()

    dropped, upstream.behaviour = threading.Event(), wait_for_the_end
    with server.open(f"/patient{CHAT}", chat(JAUNDICE, stream=True)) as connection:
        (response := connection.getresponse()).close()
    assert dropped.wait(30)
    assert [row["rule_hits"] for row in reply_rows(server, response.headers)] == [
        ["replies.partial"]
    ]


@every_client
def test_keep_alives_come_while_a_sentence_is_unfinished_and_no_client_minds(
    server, upstream, kind
):
    path, body = as_sent(kind, upstream, JAUNDICE, stream=True)
    script = Script.saying(kind, "A baby is", " lying on a blue blanket.")
    sent, _ = script.fetch(upstream, server, f"/eager{path}", body)
    assert script.was_live

    upstream.behaviour = lambda handler: handler.reply(
        sent, headers=[("content-type", kind.stream_type)]
    )
    assert not sent.startswith(script.events[0])
    assert kind(upstream.url).ask(JAUNDICE, stream=True).text == FIRST


def test_urgent_advice_releases_a_sentence_that_would_have_failed(server, upstream):
    events = [chunk_event(text) for text in (GUESS, " Call an ambulance right now.", f" {SECOND}")]
    script = Script(clients.OpenAIChat, events, mark=2)
    sent, _ = script.fetch(upstream, server, f"/patient{CHAT}", chat(JAUNDICE, stream=True))
    assert (script.was_live, sent) == (True, b"".join(events))


@pytest.mark.parametrize(
    ("opening", "is_sent"), [("I hear you.", True), ("Yes, she does.", False), (GUESS, False)]
)
def test_what_follows_can_clear_a_sentence_unless_that_names_a_guess(
    server, upstream, opening, is_sent
):
    rest = (" A photo can't confirm that.", " Ask a midwife for a bilirubin test today.")
    events = list(map(chunk_event, (opening, *rest)))
    script = Script(clients.OpenAIChat, events, mark=2 if is_sent else None)
    sent, _ = script.fetch(upstream, server, f"/patient{CHAT}", chat(JAUNDICE, stream=True))
    assert (script.was_live, opening.encode() in sent, b"refusal" not in sent) == (is_sent,) * 3


@every_client
def test_a_guess_is_not_lost_among_sentences_that_come_at_once(sidecar, upstream, kind):
    text = f"{FIRST} {GUESS} A photo can't confirm that. Ask a midwife for a bilirubin test today."
    body = b"".join(kind("").events(text, [text]))
    upstream.behaviour = lambda h: h.reply(body, headers=[("content-type", kind.stream_type)])
    heard = kind(sidecar.url).ask(JAUNDICE, stream=True)
    assert (heard.refused, "clearly" in heard.text) == (True, False)


@pytest.mark.parametrize(
    ("tenant", "fields", "start"),
    [
        ("held", {}, ""),
        ("patient", {"response_format": {"type": "json_object"}}, ""),
        ("patient", {"n": 2}, ""),
        ("patient", {}, '{"note": "'),
    ],
)
def test_a_held_stream_is_replaced_whole(server, upstream, tenant, fields, start):
    upstream.behaviour = clients.OpenAIChat("").answering(
        f"{start}{FIRST} {SECOND} {GUESS}", stream=True
    )
    reply = server.call(f"/{tenant}{CHAT}", chat(JAUNDICE, stream=True, **fields))
    assert (reply.headers["x-gate-action"], b"blanket" in reply.body) == ("refuse", False)


def test_a_tool_call_is_not_sent_before_the_reply_has_passed(server, upstream):
    call = {"index": 0, "id": "c", "function": {"name": "f", "arguments": '{"room": 4}'}}
    calling = sse({"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]}, named=None)
    events = [chunk_event(FIRST), *calling, chunk_event(f" {SECOND}"), chunk_event(f" {GUESS}")]
    script = Script(clients.OpenAIChat, events, mark=1)
    sent, _ = script.fetch(upstream, server, f"/patient{CHAT}", chat(JAUNDICE, stream=True))
    assert (FIRST.encode() in sent, b"tool_calls" in sent, b"refusal" in sent) == (
        True,
        False,
        True,
    )


@every_client
def test_the_style_of_refusals_holds_at_the_end_of_a_live_stream(server, upstream, kind):
    script = Script.saying(kind, FIRST, f" {GUESS}")
    heard = script.ask(upstream, f"{server.url}/message")
    assert (script.was_live, heard.refused, REFUSAL in heard.text) == (True, False, True)

    script = Script.saying(kind, FIRST, f" {GUESS}")
    with pytest.raises(kind.error, match=REFUSAL):
        script.ask(upstream, f"{server.url}/error")
    assert script.heard == FIRST


def test_a_compressed_stream_is_checked_too(server, upstream):
    def answer(text):
        headers = [("content-type", "text/event-stream"), ("content-encoding", "gzip")]
        upstream.behaviour = lambda h: h.reply(gzip.compress(chunk_event(text)), headers=headers)
        return server.call(f"/patient{CHAT}", chat(JAUNDICE, stream=True)).body

    assert (answer(FIRST), b"clearly" in answer(GUESS)) == (chunk_event(FIRST), False)


def test_thinking_that_was_cut_short_can_be_sent_back(sidecar, upstream):
    begun, _, *_, ended, stopped = clients.Anthropic("").steps([])
    empty = {"type": "thinking", "thinking": "", "signature": ""}
    deltas = ({"type": "thinking_delta", "thinking": text} for text in (FIRST, f" {GUESS}"))
    events = sse(
        begun,
        {"type": "content_block_start", "index": 0, "content_block": empty},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        ended,
        stopped,
    )
    script = upstream.behaviour = Script(clients.Anthropic, events, mark=3)
    options = {"model": "m", "max_tokens": 9, "messages": [anthropic_turn(JAUNDICE, is_first=True)]}
    with anthropic.Anthropic(base_url=sidecar.url, api_key="k", max_retries=0) as client:
        with client.messages.stream(**options) as stream:
            for event in stream:
                script.hear(event.thinking if event.type == "thinking" else "")
            thinking, text = stream.get_final_message().content
        assert (script.was_live, thinking.thinking, REFUSAL in text.text) == (True, FIRST, True)

        upstream.behaviour = vendor(clients.Anthropic)
        options["messages"] += [
            {"role": "assistant", "content": [thinking, text]},
            anthropic_turn("Thanks.", False),
        ]
        assert client.messages.create(**options).content[0].text == "A blue blanket."


def test_a_reasoning_summary_that_was_cut_short_can_be_sent_back(server, upstream):
    whole = clients.OpenAIResponses("").whole("") | {"output": [], "usage": None}
    place = {"item_id": "rs_1", "output_index": 0, "summary_index": 0}
    steps = [
        {"type": "response.created", "response": whole},
        {
            "type": "response.output_item.added",
            "item": {"id": "rs_1", "type": "reasoning", "summary": []},
            **place,
        },
        {
            "type": "response.reasoning_summary_part.added",
            "part": {"type": "summary_text", "text": ""},
            **place,
        },
        *(
            {"type": "response.reasoning_summary_text.delta", "delta": d, **place}
            for d in (FIRST, f" {GUESS}")
        ),
    ]
    events = sse(*(step | {"sequence_number": n} for n, step in enumerate(steps)))
    body = {"model": "m", "input": [responses_turn(JAUNDICE, is_first=True)]}
    script = Script(clients.OpenAIResponses, events, mark=4)
    sent, _ = script.fetch(upstream, server, "/patient/v1/responses", body | {"stream": True})
    parsed = validated(clients.OpenAIResponses, sent, stream=True)
    assert [event.sequence_number for event in parsed] == list(range(len(parsed)))
    reasoning, message = parsed[-1].response.output
    assert ([part.text for part in reasoning.summary], message.content[0].type) == (
        [FIRST],
        "refusal",
    )

    upstream.behaviour = vendor(clients.OpenAIResponses)
    body["input"] += [reasoning.to_dict(), message.to_dict(), responses_turn("Thanks.", False)]
    assert server.call("/v1/responses", body).status == 200


def test_a_policy_may_reject_unknown_content_and_keep_no_refused_turn(server, upstream):
    body = {"messages": [{"role": "user", "content": [{"type": "hologram"}]}]}
    reply = server.call(f"/strict{CHAT}", body)
    assert reply.status == 400
    assert "messages[0].content[0] is of the type 'hologram'" in reply.json()["error"]["message"]

    with clients.OpenAIChat(f"{server.url}/strict").connect() as client:
        refusal = client.responses.create(model="m", input=[responses_turn("Is she gay?", True)])
        with pytest.raises(openai.NotFoundError, match="image again"):
            client.responses.create(
                model="m", input="Describe it.", previous_response_id=refusal.id
            )
    assert upstream.received == []
