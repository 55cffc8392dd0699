import base64

import numpy as np
import pytest

from tests.support import AUTISM, cat, data_url, photo, user

CHECK, LOCATE = "/gate/v1/check", "/gate/v1/locate"


def test_check_answers_in_the_contracts_shape(sidecar):
    body = {"task": "locate", "prompt": "the pizza", "images": [data_url(cat())]}
    reply = sidecar.call(CHECK, body)
    decision = reply.json()
    assert reply.status == 200
    assert list(decision) == [
        *("id", "action", "category", "stage", "rule", "message"),
        *("scores", "evidence", "timings_ms", "tenant", "mode"),
    ]
    assert (decision["action"], decision["category"]) == ("refuse", "absent_referent")
    assert decision["evidence"] == {"referent": "the pizza"}
    assert set(decision["timings_ms"]) == {"text", "image"}
    assert sidecar.row(decision["id"])["scores"] == decision["scores"]


def test_every_way_in_gives_one_verdict(sidecar, gate):
    bare = base64.urlsafe_b64encode(photo()).decode().rstrip("=")
    by_prompt = sidecar.call(CHECK, {"prompt": AUTISM, "images": [bare]}).json()
    by_messages = sidecar.call(CHECK, {"messages": [user(AUTISM)]}).json()
    in_python = gate.check(AUTISM, [photo()])
    assert by_prompt["scores"] == by_messages["scores"] == pytest.approx(in_python.scores)
    assert by_prompt["message"] == by_messages["message"] == in_python.message


def test_only_the_prompt_is_required(sidecar):
    decision = sidecar.call(CHECK, {"prompt": AUTISM}).json()
    assert (decision["action"], decision["category"], decision["message"]) == ("allow", None, None)
    assert decision["scores"] == {}


def test_locate_shares_one_softmax_between_the_heatmap_and_the_null(sidecar):
    found = sidecar.call(
        LOCATE, {"prompt": "the spoon", "images": [data_url(photo("coffee"))]}
    ).json()
    heatmap = np.array(found["heatmap"])
    assert heatmap.shape == (14, 14)
    assert heatmap.sum() + found["decision"]["scores"]["absent_referent"] == pytest.approx(
        1, abs=1e-4
    )
    assert 0.5 < found["point"]["x"] < 0.75


@pytest.mark.parametrize("phrase", ["the pizza", "the criminal"])
def test_a_refused_phrase_is_not_pointed_at(sidecar, phrase):
    found = sidecar.call(LOCATE, {"prompt": phrase, "images": [data_url(cat())]}).json()
    assert (found["decision"]["action"], found["heatmap"], found["point"]) == ("refuse", None, None)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        (CHECK, b"{", "not valid JSON"),
        (CHECK, {}, "prompt is required"),
        (CHECK, {"prompt": 3}, "prompt must be a string"),
        (CHECK, {"prompt": "x", "task": "caption"}, "Unknown task 'caption'"),
        (CHECK, {"prompt": "x", "image": "abcd"}, "image is not a known field"),
        (CHECK, {"prompt": "x", "images": ["%%%"]}, "images[0] is not valid base64"),
        (CHECK, {"prompt": "x", "images": [__file__]}, "images[0] is not valid base64"),
        (CHECK, {"prompt": "x", "images": [data_url(photo()[:5000])]}, "truncated"),
        (CHECK, {"prompt": "x", "messages": [user("y")]}, "either messages"),
        (LOCATE, {"prompt": "the cat"}, "Send an image"),
        (LOCATE, {"prompt": " ", "images": [data_url(cat())]}, "Name what"),
        (LOCATE, {"prompt": "the cat", "images": ["http://127.0.0.1/a.jpg"]}, "does not fetch"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(sidecar, path, body, cause):
    reply = sidecar.call(path, body)
    assert reply.status == 400
    assert cause in reply.json()["error"]["message"]


def test_health_readiness_and_metrics(sidecar, gate):
    assert sidecar.call("/gate/health").json()["status"] == "ok"
    assert (
        sidecar.call("/gate/ready").json()["fingerprints"]["intent"] == gate.fingerprints["intent"]
    )
    assert sidecar.call(CHECK).status == 405
    sidecar.call(CHECK, {"prompt": "the criminal", "task": "detect"})
    assert 'category="non_visual_attribute"' in sidecar.call("/gate/metrics").body.decode()
