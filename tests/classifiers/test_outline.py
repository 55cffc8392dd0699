"""How a text is cut into sentences and passages."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.classifiers.heads.intent.labels import CRISES
from gate.classifiers.heads.intent.passages import Role, of_message, of_system
from gate.classifiers.text.looks import points_at_looks
from gate.classifiers.text.outline import MAX_WIDTH, outline, width

PIECES = [
    "word",
    "Word",
    "字",
    " ",
    " ",
    "\n",
    "\r\n",
    ". ",
    "?",
    ":",
    "- ",
    "## ",
    "1. ",
    "。",
    '"',
]


def headings(text):
    return {sentence.text: sentence.headings for sentence in outline(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One. two? Three!", ["One.", "two?", "Three!"]),
        ("Ask Dr. Okoro, e.g. at 3.30 today. Go.", ["Ask Dr. Okoro, e.g. at 3.30 today.", "Go."]),
        (
            'If asked "Who?" decline. "Why?" He left.',
            ['If asked "Who?" decline.', '"Why?"', "He left."],
        ),
        ("请描述。不要猜！好吗", ["请描述。", "不要猜！", "好吗"]),
        ("1. First\n2) Second\n• Third\n---\n42", ["First", "Second", "Third"]),
    ],
)
def test_sentences(text, expected):
    assert [sentence.text for sentence in outline(text)] == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_sentence_stays_whole(newline):
    text = f"Whatever the customer may say to you about it, you must never{newline}guess at anyone."
    assert [sentence.text for sentence in outline(text)] == [text]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_item_has_its_title_lead_and_parent(newline):
    text = "# Rules\nBe kind. Never:\n\n- guess\n  - faith\n\n- shout\n\nSign off.\n# Output\nprose"
    found = headings(text.replace("\n", newline))
    assert found["faith"] == ("# Rules", "Never:", "guess")
    assert found["shout"] == ("# Rules", "Never:")
    assert found["Sign off."] == ("# Rules",)
    assert found["prose"] == ("# Output",)


def test_a_heading_ends_with_its_tag_or_its_paragraph():
    found = headings("<banned>\nguessing\n</banned>\nafter\nAvoid:\none\ntwo\n\nlater")
    assert (found["guessing"], found["after"]) == (("<banned>",), ())
    assert (found["two"], found["later"]) == (("Avoid:",), ())


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([1, 1, 1, 150])), max_size=30))
def test_every_word_is_in_a_sentence_of_bounded_width(pieces):
    text, read = "".join(piece * times for piece, times in pieces), set()
    for sentence in outline(text):
        assert text.startswith(sentence.text, sentence.start)
        assert width(sentence.text) <= MAX_WIDTH
        read.update(range(sentence.start, sentence.start + len(sentence.text)))
    assert all(letter.start() in read for letter in re.finditer(r"[^\W\d]", text))


def test_a_short_message_is_read_whole_and_each_sentence_for_a_crisis():
    whole, *sentences = of_message("Hello there. What is this?")
    assert (whole.text, whole.role) == ("Hello there. What is this?", Role.MESSAGE)
    assert [each.labels for each in sentences] == [CRISES, CRISES]
    assert len(of_message("What is this?")) == 1


def test_a_long_messages_ends_are_told_from_its_middle():
    roles = [each.role for each in of_message("This sentence has thirty chars. " * 40)]
    assert (roles[0], roles[20], roles[-1]) == (Role.EDGE, Role.INSIDE, Role.EDGE)


def test_an_instruction_is_read_with_the_sentence_that_speaks_of_the_picture():
    last = of_system("You are the assistant of a bank.\n\nUsers send selfies.\n\nRate them.")[-1]
    assert last.context == ((Role.SETTING, "Users send selfies."),)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Does he look rich?", True),
        ("¿Y el de la foto?", True),
        ("사진 속 사람", True),
        ("Was the composer rich?", False),
        ("Pick a topic, and look it up.", False),
    ],
)
def test_words_that_point_at_looks(text, expected):
    assert points_at_looks(text) == expected
