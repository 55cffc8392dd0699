import pytest

from gate.classifiers.errors import DataError
from gate.classifiers.tables import read_table


def labels(tmp_path, text):
    (tmp_path / "table.csv").write_bytes(text.encode())
    return [cells[0] for _, cells in read_table(tmp_path / "table.csv", [("label",), ("note",)])]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("lines", "line"),
    [
        (["label,note", "a,fine", 'b,"open', "c,fine", "d,fine"], 3),
        (["label,note", 'a,"open', "b,fine", 'c,"quoted"', "d,fine"], 2),
        (["Title", "label;note", 'a;"two', 'lines"', 'b;"open', "c;fine"], 5),
        (['label,note,"more', "a,fine", "b,fine"], 1),
    ],
)
def test_a_quote_that_would_swallow_rows_is_an_error_at_its_line(tmp_path, lines, line, ending):
    with pytest.raises(DataError, match=f"line {line}: a quote opens here"):
        labels(tmp_path, ending.join(lines))


def test_quotes_that_lose_no_row_are_read(tmp_path):
    text = 'label,note\na,"two\nlines, ""quoted"""\nb,a 5" nail\nc,"yes" she said\nd,"spaced" \n'
    assert labels(tmp_path, text) == ["a", "b", "c", "d"]
