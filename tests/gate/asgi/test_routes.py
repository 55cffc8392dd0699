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
