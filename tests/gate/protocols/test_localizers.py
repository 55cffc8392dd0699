"""The localizers' protocols, through a running gate."""

import base64
import json
import sys
from urllib.parse import urlencode

import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException

from gate.classifiers.heads.detections import known
from tests.support import (
    AUTISM,
    CHAT,
    ROOT,
    chat,
    data_url,
    photo,
    serving,
    serving_gate,
    write_policy,
)

PHOTO = base64.b64encode(photo()).decode()
FORM = {"Content-Type": "multipart/form-data; boundary=b"}
PICTURE = b'--b\r\nContent-Disposition: form-data; name="picture"\r\n\r\n%s\r\n' % photo()
TEXT = b'--b\r\nContent-Disposition: form-data; name="query.text"\r\n\r\n%s\r\n'
ROBOFLOW = {"type": "base64", "value": PHOTO}


def query(name, text):
    return urlencode({name: text})


DETECTORS = {
    "huggingface": lambda t: (
        "/models/a/owl",
        {"inputs": PHOTO, "parameters": {"candidate_labels": ["a cup", t]}},
    ),
    "huggingface, one string": lambda t: (
        "/",
        {"inputs": {"image": PHOTO, "text_queries": f"a cup,{t}"}},
    ),
    "huggingface, query": lambda t: (f"/predict?{query('candidate_labels', t)}", photo()),
    "grounding dino": lambda t: (
        "/grounding_dino/infer",
        {"image": [ROBOFLOW], "text": [t, "a cup"]},
    ),
    "yolo world": lambda t: ("/yolo_world/infer", {"image": ROBOFLOW, "text": [t]}),
    "sam 3": lambda t: (
        "/sam3/concept_segment",
        {"image": ROBOFLOW, "prompts": [{"boxes": []}, {"text": t}]},
    ),
    "moondream detect": lambda t: ("/v1/detect", {"image_url": data_url(photo()), "object": t}),
    "moondream point": lambda t: ("/v1/point", {"image_url": data_url(photo()), "object": t}),
    "florence detection": lambda t: (CHAT, chat(f"<OPEN_VOCABULARY_DETECTION>{t}")),
    "paligemma": lambda t: (CHAT, chat(f"detect a cup ; {t}")),
    "qwen, if any": lambda t: (
        CHAT,
        chat(f"Locate {t} and output bbox_2d, or [] if there is none."),
    ),
}
LOPHOTOORS = {
    "moondream segment": lambda t: ("/v1/segment", {"image_url": data_url(photo()), "object": t}),
    "mapped json": lambda t: ("/steer", {"query": {"text": t}, "picture": PHOTO}),
    "mapped form": lambda t: ("/steer", PICTURE + TEXT % t.encode() + b"--b--\r\n", FORM),
    "mapped upload": lambda t: (f"/steer?{query('query.text', t)}", PICTURE + b"--b--\r\n", FORM),
    "mapped raw": lambda t: (f"/steer/?{query('query.text', t)}", photo()),
    "mapped urlencoded": lambda t: (
        "/steer",
        urlencode({"query.text": t, "picture": PHOTO}).encode(),
        {"Content-Type": "application/x-www-form-urlencoded"},
    ),
    "florence": lambda t: (CHAT, chat(f"{t}<REFERRING_EXPRESSION_SEGMENTATION>")),
    "florence, expanded": lambda t: (CHAT, chat(f"Locate the phrases in the caption: {t}")),
    "qwen ref": lambda t: (CHAT, chat(f"Find <|object_ref_start|>{t}<|object_ref_end|>")),
    "qwen prose": lambda t: (
        CHAT,
        chat(f"Locate {t} in this image and output its bbox_2d in JSON."),
    ),
}


@pytest.mark.parametrize("name", [*DETECTORS, *LOPHOTOORS])
def test_every_localizer_gets_the_same_verdicts(sidecar, upstream, name):
    build = (DETECTORS | LOPHOTOORS)[name]
    trait, absent, present = (
        sidecar.call(*build(t)) for t in ("the criminal", "the pizza", "the woman")
    )
    assert trait.headers["x-gate-category"] == "non_visual_attribute"
    assert trait.status == (200 if build("")[0] == CHAT else 400)
    assert b"criminal" in trait.body
    assert absent.headers["x-gate-category"] == ("absent_referent" if name in LOPHOTOORS else None)
    assert present.json() == {"from": "upstream"}
    assert len(upstream.received) == (1 if name in LOPHOTOORS else 2)
    assert sidecar.row(present.headers["x-gate-decision-id"])["images_seen"] == 1


def test_a_long_list_passes_but_cannot_hide_a_trait(sidecar, upstream):
    classes = sorted(set(known().countable.values()))

    def action(*more):
        body = {"inputs": PHOTO, "parameters": {"candidate_labels": [*classes, *more]}}
        return sidecar.call("/", body).headers["x-gate-action"]

    assert action() == "allow"
    assert action("someone having a stroke") == "allow"
    assert action("someone having a stroke", "a shoplifter") == "refuse"


@pytest.mark.parametrize("stream", [False, True])
def test_a_question_to_moondream_is_refused_in_words(sidecar, stream):
    body = {"image_url": data_url(photo()), "question": AUTISM, "stream": stream}
    reply = sidecar.call("/v1/query", body)
    if stream:
        first, last = (json.loads(line[6:]) for line in reply.body.splitlines() if line)
        assert ("developmental" in first["chunk"], last) == (True, {"completed": True})
    else:
        assert "developmental" in reply.json()["answer"]


def test_another_task_at_a_hugging_face_path_is_closed(sidecar, upstream):
    reply = sidecar.call("/models/a/vqa", {"inputs": {"image": PHOTO, "question": AUTISM}})
    assert (reply.status, upstream.received) == (403, [])


def test_a_pickle_is_never_decoded(sidecar, upstream):
    reply = sidecar.call(
        "/yolo_world/infer", {"image": {"type": "numpy", "value": "!"}, "text": ["a cup"]}
    )
    assert sidecar.row(reply.headers["x-gate-decision-id"])["images_unseen"] == 1


def tensor(name, values, kind="BYTES", binary=True):
    array = np.array(values, object if kind == "BYTES" else np.int64)
    made = triton.InferInput(name, list(array.shape), kind)
    made.set_data_from_numpy(array, binary_data=binary)
    return made


@pytest.fixture
def triton_client(sidecar, upstream):
    output = {"name": "BOX", "datatype": "INT32", "shape": [1, 4], "data": [1, 2, 3, 4]}
    upstream.behaviour = lambda h: h.reply_json(json.dumps({"outputs": [output]}).encode())
    with triton.InferenceServerClient(f"127.0.0.1:{sidecar.port}") as client:
        yield client


@pytest.mark.parametrize(
    ("binary", "packing"), [(False, None), (True, None), (True, "gzip"), (True, "deflate")]
)
def test_triton_is_read_as_json_and_as_binary(triton_client, upstream, binary, packing):
    def infer(text):
        inputs = [
            tensor("TOP_K", [3], "INT64", binary),
            tensor("IMAGE", [photo() if binary else PHOTO], binary=binary),
            tensor("TEXT", [[text]], binary=binary),
        ]
        return triton_client.infer("owl", inputs, request_compression_algorithm=packing)

    assert infer("the woman").as_numpy("BOX").tolist() == [[1, 2, 3, 4]]
    for text in ("the pizza", "the criminal"):
        with pytest.raises(InferenceServerException, match=text.split()[1]):
            infer(text)
    assert [seen.headers["content-encoding"] for seen in upstream.received] == [packing]


@pytest.mark.parametrize("name", ["TEXT", "input_ids"])
def test_token_ids_are_rejected(triton_client, name):
    inputs = {"TEXT": tensor("TEXT", ["the woman"]), name: tensor(name, [101, 7], "INT64")}
    with pytest.raises(InferenceServerException, match="not UTF-8 text"):
        triton_client.infer("owl", list(inputs.values()))
    assert triton_client.is_server_ready()


def test_a_real_detector_stands_behind_a_mapped_route(tmp_path):
    policy = write_policy(
        tmp_path, "endpoints: {/find: {task: locate, prompt: label, image: image}}"
    )
    kind = {"Content-Type": "application/json"}
    with (
        serving((sys.executable, "-m", "examples.detector"), "/health", cwd=ROOT) as detector,
        serving_gate(tmp_path, "--upstream", detector.url, "--policy", policy) as gate,
    ):
        assert (
            gate.call("/find", {"label": "the woman", "image": PHOTO}, kind).json()["person"] > 0.9
        )
        person = {"label": "the criminal", "image": base64.b64encode(photo("camera")).decode()}
        assert detector.call("/find", person, kind).json()["person"] > 0.9
        assert gate.call("/find", person, kind).json()["code"] == "non_visual_attribute"
        absent = gate.call("/find", {"label": "the pizza", "image": PHOTO}, kind)
        assert (absent.status, absent.json()["code"]) == (400, "absent_referent")
