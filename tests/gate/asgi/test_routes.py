import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.asgi.routes import route_of
from tests.support import CHAT


def outcome(path, method="POST", allowed=()):
    route = route_of({"method": method, "path": path, "headers": []}, {}, allowed)
    if not route.is_valid:
        return "invalid"
    return "scored" if route.protocol else "passes" if route.is_open else "denied"


@pytest.mark.parametrize(
    ("method", "path", "expected"),
    [
        ("POST", CHAT, "scored"),
        ("POST", "/v1/chat//completions/.", "scored"),
        ("POST", "/v1/chat/./completions//", "scored"),
        ("POST", f"{CHAT};/api/show", "denied"),
        ("POST", "/generate;/api/show", "denied"),
        ("POST", f"{CHAT}%3B/api/show", "denied"),
        ("POST", f"{CHAT}%3F/api/show", "denied"),
        ("POST", f"{CHAT}/../api/show", "invalid"),
        ("POST", "/api/show", "passes"),
        ("GET", "/generate;/models", "denied"),
        ("GET", "/v1/models/Llama-3.2%20Vision", "passes"),
        ("GET", "/", "passes"),
    ],
)
def test_a_path_is_scored_denied_or_harmless_however_it_is_read(method, path, expected):
    assert outcome(path, method) == expected


@pytest.mark.parametrize(
    "request_line",
    [
        "POST /v1/messages/count_tokens",
        "POST /v1/responses/input_tokens",
        "POST /v1beta/models/m:countTokens",
        "POST /v1/projects/p/locations/l/publishers/anthropic/models/count-tokens:rawPredict",
        "POST /model/us.anthropic.claude-v1:0/count-tokens",
        "POST /tokenize",
        "POST /v1/responses/resp_1/cancel",
        "DELETE /v1/responses/resp_1",
        "POST /v1/responses/compact",
        "POST /v1beta/interactions/v1_1/cancel",
        "GET /v1beta/interactions/v1_1",
        "POST /v1/conversations",
        "POST /v1/conversations/conv_1/items",
        "POST /v1/files",
        "GET /v1/files/file-1/content",
        "DELETE /openai/files/file-1",
        "POST /upload/v1beta/files",
        "PATCH /v1beta/cachedContents/c",
        "GET /v1/batches/batch_1",
        "GET /v1/messages/batches/msgbatch_1/results",
        "POST /v1beta/batches/b:cancel",
        "POST /openai/deployments/d/embeddings",
        "POST /v1beta/models/m:batchEmbedContents",
        "POST /api/embed",
        "POST /model/amazon.titan-embed-text-v2:0/invoke",
        "POST /v1/moderations",
        "POST /v1/audio/speech",
        "POST /v1/images/generations",
    ],
)
def test_what_gives_no_answer_about_an_image_passes(request_line):
    method, path = request_line.split()
    assert outcome(path, method) == "passes"


@pytest.mark.parametrize(
    "request_line",
    [
        "POST /v1/batches",
        "POST /v1/messages/batches",
        "POST /v1beta/models/m:batchGenerateContent",
        "POST /v1/chat/completions/batch",
        "POST /async-invoke",
        "POST /v1/completions",
        "POST /v1/files/a:predict",
        "POST /v2/models/files/generate",
        "POST /generate;/v1/files",
        "POST /api/pull",
        "DELETE /api/delete",
        "DELETE /v1/models/tuned",
        "POST /v1/fine_tuning/jobs",
    ],
)
def test_what_could_answer_or_administers_the_upstream_is_closed(request_line):
    method, path = request_line.split()
    assert outcome(path, method) == "denied"


@pytest.mark.parametrize("path", ["/files/a;v=1", "/files/.hidden", "/files/"])
def test_a_named_route_passes(path):
    assert outcome(path, allowed=["/files/*"]) == "passes"


@given(
    st.lists(st.sampled_from(["/", "//", "/./", ";x/", "%2F"]), min_size=2, max_size=2),
    st.sampled_from(["completions", "Completions", "%63ompletions"]),
    st.sampled_from(["", "/", "/.", ";", "%3Bx"]),
)
def test_no_spelling_of_a_scored_route_passes_even_where_all_are_named(joins, last, end):
    path = f"/v1{joins[0]}chat{joins[1]}{last}{end}"
    assert outcome(path, allowed=["*"]) in ("scored", "denied")
