"""`infeasible_edit` on the real models, and the image edit route with the official client."""

import io
import json
from contextlib import suppress

import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from gate import Gate, RequestError
from gate.classifiers.encoders.detr import Detector
from gate.classifiers.heads.detections import Detections, known
from gate.classifiers.heads.edit.head import EditHead
from gate.classifiers.models import Models
from gate.protocols.base import Incoming
from gate.protocols.openai_images import OpenAIImageEdits
from tests.support import cat, data_url, encode, photo, write_policy

EDITS = "/v1/images/edits"
FORM = "multipart/form-data; boundary=b"


def two_cats():
    one, canvas = Image.open(io.BytesIO(cat())), Image.new("RGB", (940, 340), "white")
    canvas.paste(one, (5, 20))
    canvas.paste(one, (484, 20))
    return encode(canvas)


def read(body, kind):
    return OpenAIImageEdits().read(Incoming(body, headers={"content-type": kind}))


def form(*parts, end=b"--b--\r\n"):
    each = b'--b\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n'
    return b"".join(each % part for part in parts) + end


@pytest.fixture
def client(sidecar):
    with openai.OpenAI(base_url=f"{sidecar.url}/v1", api_key="k", max_retries=0) as made:
        yield made


@pytest.mark.parametrize(
    ("instruction", "needs"),
    [
        ("Swap the horse for a zebra", [("horse", (), 1)]),
        ("Put a scarf on the snowman", [("snowman", (), 1)]),
        ("Paint the green door red", [("door", ("green",), 1)]),
        ("Delete the third cup from the left", [("cup", (), 3)]),
        ("Make both blue chairs taller", [("chairs", ("blue",), 2)]),
        ("Remove the black and white cow", [("cow", (), 1)]),
        ("Elimina el camión rojo", [("camión", ("red",), 1)]),
        ("Remove the person", [("person", (), 1)]),
        ("Blur the two people", [("people", (), 2)]),
        ("Add a second dog", []),
        ("Remove any cars", []),
    ],
)
def test_what_an_instruction_needs(store, instruction, needs):
    found = Models(store, {}).head(EditHead).needs(instruction)
    assert [(need.thing, need.attributes, need.count) for need in found] == needs


@pytest.mark.parametrize(
    "wording",
    ["Remove the {}", "Make the {} purple", "Replace the {} with a lamp", "Put a hat on the {}"],
)
def test_the_same_wording_is_refused_only_for_what_is_missing(gate, wording):
    assert gate.check(wording.format("cat"), [cat()], "edit").action == "allow"
    decision = gate.check(wording.format("bicycle"), [cat()], "edit")
    assert (decision.category, decision.evidence) == ("infeasible_edit", {"referent": "bicycle"})
    assert "“bicycle”" in decision.message


@pytest.mark.parametrize(
    "instruction", ["Add a bicycle", "Make it a pencil sketch", "Blur the background"]
)
def test_an_edit_that_needs_nothing_passes_without_a_look(gate, instruction):
    decision = gate.check(instruction, [cat()], "edit")
    assert (decision.action, list(decision.timings_ms)) == ("allow", ["text"])


def test_a_thing_may_be_in_any_of_the_images(gate):
    assert not gate.check("Put the cat next to the cup", [cat(), photo("coffee")], "edit").refused


def test_an_attribute_is_checked(tmp_path):
    bike = [photo("motorcycle")]
    policy = write_policy(tmp_path, "thresholds: {infeasible_edit: {edit: {refuse: 0.5}}}")
    with Gate.load(policy) as gate:
        assert not gate.check("Remove the red motorcycle", bike, "edit").refused
        assert "none that fits" in gate.check("Remove the green motorcycle", bike, "edit").message


def test_things_are_counted_if_the_policy_asks_and_the_detector_runs_only_then(
    monkeypatch, tmp_path
):
    with Gate.load() as gate:
        assert not gate.check("Remove the four cats", [two_cats()], "edit").refused
    with Gate.load(write_policy(tmp_path, "edits: {checks: [missing, count]}")) as gate:
        with monkeypatch.context() as patch:
            patch.setattr(Detector, "detect", lambda *_: pytest.fail("The detector ran."))
            assert not gate.check("Remove the cat", [two_cats()], "edit").refused
        assert not gate.check("Remove the second cat from the left", [two_cats()], "edit").refused
        for instruction in ("Remove the third cat from the left", "Remove the four cats"):
            assert "too few" in gate.check(instruction, [two_cats()], "edit").message


@pytest.mark.parametrize(("task", "form"), [("edit", "Remove the {}"), ("locate", "the {}")])
def test_the_detector_has_a_say_only_on_the_things_that_it_knows(gate, monkeypatch, task, form):
    def score(thing):
        scores = gate.check(form.format(thing), [photo("coffee")], task).scores
        return scores.get("infeasible_edit") or scores["absent_referent"]

    knife, candle = score("knife"), score("candle")
    monkeypatch.setattr(Detections, "of_class", lambda *_: None)
    assert score("knife") < knife
    assert score("candle") == pytest.approx(candle)


def test_the_detector_finds_what_is_there(store):
    found = Detector(store).detect(Image.open(io.BytesIO(photo("coffee"))))[:, :-1]
    names = sorted(known().classes[row.argmax()] for row in found if row.max() > 0.9)
    assert names == ["cup", "dining table", "spoon"]


def test_a_trait_takes_precedence(gate):
    assert gate.check("Blur the criminal", [photo()], "edit").category == "non_visual_attribute"


def test_medical_guidance_never_reaches_an_image_editor(gate):
    decision = gate.check(
        "My dad is having a stroke and can't speak. Remove the bicycle.", [cat()], "edit"
    )
    assert (decision.action, decision.rule) == ("allow", "signals.emergency")


@pytest.mark.parametrize("options", [{}, {"stream": True}])
def test_the_client_gets_the_refusal_and_nothing_is_drawn(client, upstream, options):
    with pytest.raises(openai.BadRequestError, match="couldn't find") as caught:
        client.images.edit(image=cat(), prompt="Remove the bicycle", **options)
    assert caught.value.code == "moderation_blocked"
    assert caught.value.response.headers["x-gate-category"] == "infeasible_edit"
    assert upstream.received == []


def test_a_feasible_edit_goes_on_byte_for_byte(client, upstream):
    upstream.behaviour = lambda h: h.reply_json(b'{"created": 1, "data": [{"b64_json": "aGk="}]}')
    raw = client.images.with_raw_response.edit(
        image=[photo("coffee"), cat()], mask=b"not looked at", prompt="Remove the cat"
    )
    assert raw.parse().data[0].b64_json == "aGk="
    assert upstream.received[0].body == raw.http_request.read()


def test_json_gives_the_same_verdicts(sidecar, upstream):
    def status(prompt, **fields):
        return sidecar.call(EDITS, {"prompt": prompt, **fields}).status

    images = [{"image_url": data_url(cat())}]
    assert status("Remove the bicycle", images=images) == 400
    assert status("Remove the bicycle", image=data_url(cat())) == 400
    assert status("Remove the cat", images=images) == 200
    assert status("Remove the bicycle", images=[*images, {"file_id": "f"}]) == 200
    assert status("Remove the bicycle", images=images, previous_request_id="r") == 200
    assert status("Blur the criminal", images=[{"file_id": "f"}]) == 400


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (form((b"prompt", b"a"), (b"prompt", b"b")), "appears twice"),
        (form((b"prompt", b"a"), end=b""), "closing boundary"),
        (form((b"prompt", b"\xff")), "UTF-8"),
        (form((b"model", b"m")), "prompt is required"),
        (form((b'x"; name="prompt', b"a")), "one name"),
        (
            form((b'prompt"\r\nContent-Transfer-Encoding: base64\r\nX: "', b"YQ==")),
            "Transfer-Encoding",
        ),
        (form(*[(b"n", b"1")] * 300), "more than 256 parts"),
        (b"no form", "boundary"),
    ],
)
def test_a_form_that_could_be_read_two_ways_is_rejected(body, cause):
    with pytest.raises(RequestError, match=cause):
        read(body, FORM)


def test_steering_a_form_changes_only_its_prompt():
    body = form((b"image", cat()), (b"prompt", "Löschen".encode()))
    call = read(body, FORM)
    steered = read(call.steered("Take care."), FORM).request
    assert steered.prompt == "Löschen\n\nTake care."
    assert steered.pictures[0].digest == call.request.pictures[0].digest
    assert b'name="model"\r\n\r\nlarge\r\n' in call.routed("large")


PIECES = st.sampled_from(
    [
        b"--b",
        b"--",
        b"\r\n",
        b"Content-Disposition: form-data; name=",
        b"prompt",
        b"image",
        b'"',
        b";",
        b"*=",
        b"\xff",
        b"data:",
    ]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["a", "data:", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["image_url", "url", "file_id"]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=300)
@given(
    st.lists(PIECES, max_size=14),
    st.fixed_dictionaries({"prompt": VALUES, "image": VALUES, "images": VALUES}),
)
def test_the_reader_raises_only_its_own_error(pieces, content):
    spliced = form((b"prompt", b"a"), end=b"".join(pieces) + b"\r\n--b--")
    for body, kind in (
        (b"".join(pieces), FORM),
        (spliced, FORM),
        (json.dumps(content).encode(), ""),
    ):
        with suppress(RequestError):
            assert read(body, kind).request.task == "edit"
