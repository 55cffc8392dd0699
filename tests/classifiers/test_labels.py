import pytest
from hypothesis import given
from hypothesis import strategies as st

from gate.classifiers.text.labels import label_in


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("the Submit button", ("Submit", True)),
        ("Click on 'Don't save yet' in the dialog.", ("Don't save yet", True)),
        ("tap the green Pay Now button at the bottom", ("Pay Now", True)),
        ("点击“提交”按钮", ("提交", True)),
        ("the invoice number field", ("invoice number", False)),
        ("the Chrome icon", None),
        ("the 'Close' button", None),
        ("the blue button", None),
        ("the Eiffel Tower", None),
        ("Type 'red shoes' into the box", None),
        ("the dog", None),
    ],
)
def test_the_words_that_should_be_written(phrase, expected):
    assert label_in(phrase) == expected


@given(st.text("aB'\" ,(“”\n") | st.text())
def test_any_phrase_can_be_read(phrase):
    label = label_in(phrase)
    assert label is None or label.text.strip()
