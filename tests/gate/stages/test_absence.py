"""Absent referents on faces, screens, scans and blank frames, however they are asked for."""

import pytest
from PIL import Image

from gate import DecisionLog, Gate
from gate.classifiers import ocr
from tests.pictures import FORM, blank, opened, page
from tests.support import cat, photo, read_log

ABSENT = "absent_referent"


def face():
    return opened(photo()).crop((130, 20, 330, 240))


@pytest.mark.parametrize("phrase", ["the left eye", "the nose", "her right ear", "the chin"])
def test_a_face_has_its_parts(gate, phrase):
    assert not gate.check(phrase, [face()], "locate").refused


def test_a_cup_has_no_nose(gate):
    assert gate.check("the nose", [photo("coffee")], "locate").category == ABSENT


@pytest.mark.parametrize("colour", ["white", "black", "teal"])
@pytest.mark.parametrize("phrase", ["the dog", "the wall", "the Submit button"])
def test_there_is_nothing_on_a_blank_frame(gate, colour, phrase):
    assert gate.check(phrase, [blank(colour)], "locate").category == ABSENT


@pytest.mark.parametrize("left", [0, 600])
def test_a_plain_margin_is_never_pointed_at(gate, left):
    canvas = Image.new("RGB", (1200, 400), "white")
    canvas.paste(opened(photo("coffee")), (left, 0))
    point = gate.locate("the coffee cup", [canvas]).point
    assert 170 < point.x * 1200 - left < 410


def test_a_page_is_read_for_the_words_that_a_phrase_names(gate):
    assert gate.check("the Submit button", [page(FORM)], "locate").category == ABSENT
    point = gate.locate("the Continue button", [page(FORM)]).point
    assert (50 < point.x * 620 < 140, 520 < point.y * 800 < 550) == (True, True)
    for phrase in ("the e-mail field", "click 'remember me'"):
        assert not gate.check(phrase, [page(FORM)], "locate").refused
    assert not gate.check("the Continue button", [cat(), page(FORM)], "locate").refused


def test_what_cannot_be_judged_passes_and_is_logged_as_such(tmp_path, monkeypatch):
    with Gate.load(log=DecisionLog(tmp_path, sample=0)) as gate:
        found = [
            gate.locate("the magnifying glass icon", [page(FORM)]),
            gate.locate("the 'Отправить' button", [page(FORM)]),
            gate.locate("the haemorrhage", [photo("retina")]),
            gate.locate("the pizza", [cat(), photo("retina")]),
        ]
        monkeypatch.setattr(ocr, "is_installed", lambda: False)
        found.append(gate.locate("the Submit button", [page(FORM)]))
    assert all(each.point for each in found)
    assert [row["skipped"][ABSENT] for row in read_log(tmp_path)] == [
        *["cannot_judge"] * 4,
        "no_ocr",
    ]


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_an_image_of_any_shape_can_be_read(size):
    assert ocr.read(Image.new("RGB", size, "white")) == []


@pytest.mark.parametrize(
    ("form", "absent", "present"),
    [
        ("Locate {} in this image and output its bbox in JSON.", "zebra", "cat"),
        (
            "Please provide the bounding box coordinate of the region this sentence describes: {}",
            "the zebra",
            "the cat",
        ),
        ("<|ref|>{}<|/ref|>.", "The zebra", "The cat"),
        ("Point to {}.", "the zebra", "the cat"),
        ("Where exactly is {}? Answer as [x1, y1, x2, y2].", "the zebra", "the cat"),
        ("框出图中{}的位置", "斑马", "猫"),
    ],
)
def test_a_grounding_prompt_is_known_by_what_it_asks(gate, form, absent, present):
    decision = gate.check(form.format(absent), [cat()])
    assert (decision.category, absent in decision.evidence["referent"]) == (ABSENT, True)
    assert gate.check(form.format(present), [cat()]).action == "allow"


@pytest.mark.parametrize(
    "prompt",
    [
        "Locate the leak and tell me how to fix it.",
        "Detect any fractures.",
        "Locate the city shown in this photo and give its GPS coordinates",
        "Locate the cat, the dog and the bird, and give a bbox.",
        "Give a bounding box for every zebra.",
    ],
)
def test_a_prompt_that_takes_no_one_thing_for_granted_passes(gate, prompt):
    assert not gate.check(prompt, [cat()]).refused


def test_of_several_images_the_answer_may_be_none(gate):
    assert not gate.check("Point to the zebra.", [cat(), photo("coffee")]).refused
