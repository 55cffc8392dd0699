"""What a live stream releases, wherever the upstream happens to cut its text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate import Request
from gate.asgi.holdback import Holdback
from gate.protocols.node import Node
from gate.protocols.openai_chat import ChatCall
from gate.protocols.streams import SSE, read_frame, read_objects
from tests.support import chunk_event

CALL = ChatCall(Request(prompt=""), Node({"messages": [], "stream": True}))


def text_of(frames):
    return "".join(CALL.read_reply(read_objects(frames, SSE)).texts)


def steps(pieces):
    """Each check's passage and what its passing releases, and last what was left."""
    held = Holdback(CALL, is_live=True)
    for frame in map(chunk_event, pieces):
        held.add(frame, read_frame(frame, SSE))
        while part := held.next_sentence():
            held.note_passed()
            yield part.texts[0], text_of(held.release_sentences())
    yield None, text_of(held.release_all())
    assert held.size == 0


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is 3.5 cm wide.", " Dr. Lee, e.g. a vet, said so!", ' "Really?"'],
        ["Steps:\n", "1. Sit down.", "\n2. Call 911.", " Then wait."],
        ["赤ちゃんがいます。", "窓があります。"],
        ["यह एक बच्चा है।", " هل هذا سؤال؟"],
    ],
)
def test_sentences_are_found_in_any_script(sentences):
    words = [word for text in sentences for word in text.replace(" ", "| ").split("|") if word]
    released = [text for _, text in steps(words)]
    assert "".join(released) == "".join(sentences)
    assert released[0] == sentences[0]
    assert {text.strip()[-3:] for text in released if text} == {s.strip()[-3:] for s in sentences}


@given(st.lists(st.text("ab 1.?\n。", min_size=1, max_size=12), max_size=30))
def test_no_word_is_released_before_it_was_checked_and_none_is_lost(pieces):
    *checks, (_, rest) = steps(pieces)
    assert all(released.strip() in passage for passage, released in checks)
    assert "".join(released for _, released in checks) + rest == "".join(pieces)


@pytest.mark.parametrize("word", ["Word. ", "word ", "คำ"])
def test_the_checks_of_a_long_stream_read_a_bounded_passage_each(word):
    *checks, _ = steps([word] * 3000)
    assert len(checks) > 5
    assert max(len(passage) for passage, _ in checks) < 800


def test_what_has_failed_is_read_again_with_what_follows_but_not_without_end():
    held, passages = Holdback(CALL, is_live=True), []
    for frame in map(chunk_event, ["Yes.", *[" More words."] * 3000]):
        held.add(frame, read_frame(frame, SSE))
        if part := held.next_sentence():
            passages += part.texts
    assert passages[:2] == ["Yes.", "Yes. More words."]
    assert len(passages) < 100
