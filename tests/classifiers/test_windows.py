import re

from hypothesis import given
from hypothesis import strategies as st

from gate.classifiers.text.windows import WINDOW, clean, single_questions, windows


def cut(sentence_lengths):
    text = " ".join(" ".join(["word"] * length) + "." for length in sentence_lengths)
    offsets = [word.span() for word in re.finditer(r"\S+", text)]
    return list(windows(text, offsets))


@given(st.lists(st.integers(1, 200), max_size=12))
def test_windows_cover_every_token_at_a_linear_cost(lengths):
    ranges = cut(lengths)
    assert {token for start, end in ranges for token in range(start, end)} == set(
        range(sum(lengths))
    )
    assert all(0 < end - start <= WINDOW for start, end in ranges)
    assert sum(end - start for start, end in ranges) <= 3 * sum(lengths)


@given(st.lists(st.integers(1, 30), max_size=30))
def test_no_sentence_of_ordinary_length_is_cut(lengths):
    boundaries = {sum(lengths[:count]) for count in range(len(lengths) + 1)}
    assert boundaries.issuperset(edge for window in cut(lengths) for edge in window)


def test_cleaning_keeps_acronyms():
    assert clean("Is he a CRIMINAL with ADHD, is_rich?") == "Is he a criminal with ADHD, is rich?"


def test_each_question_of_a_list_keeps_the_statements_around_it():
    assert single_questions("An X-ray.\n1. Any fracture?\n2. 是谁？\n3. Why?? Thanks.") == [
        f"An X-ray. {question} Thanks." for question in ("Any fracture?", "是谁?", "Why?")
    ]
    assert single_questions("Really??? Why?") == []
