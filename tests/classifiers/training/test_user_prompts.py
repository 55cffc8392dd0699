import pytest

from gate.classifiers.errors import DataError
from gate.classifiers.training.data.user_prompts import read_user_prompts

EXPECTED = [("Rich, or not?", {"non_visual_attribute"}), ("el niño", set())]


@pytest.mark.parametrize(
    "data",
    [
        'prompt,label\n"Rich, or not?",non_visual_attribute\nel niño,answer\n'.encode(),
        "My labels\r\n\r\nLabel;Text\r\nTrait;Rich, or not?\r\n;\r\nANSWER ;el niño".encode(
            "utf-8-sig"
        ),
        "id\tprompt\tlabel\n1\tRich, or not?\tNon-visual attribute\n2\tel niño\tanswer".encode(
            "utf-16"
        ),
        '{"text": "Rich, or not?", "label": "trait"}\n\n'
        '{"prompt": "el niño", "label": "answer"}'.encode(),
    ],
    ids=["clean", "spreadsheet", "unicode text", "json lines"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, data):
    (tmp_path / "own").write_bytes(data)
    assert [(p.text, p.labels) for p in read_user_prompts(tmp_path / "own").values()] == EXPECTED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"question,verdict\na,b", "needs a header row"),
        (b"prompt,label\n", "no prompts"),
        (b"prompt,label\na,maybe", "line 2: unknown label 'maybe'"),
        (b"label,prompt\ntrait,Rich, or not?", "Put quotes around"),
        (b"prompt,label\na,trait\na,answer", "lines 2 and 3"),
        (b"prompt,label\nni\xf1o,answer", "line 2: not UTF-8"),
        (b'{"prompt": "a"}', "line 1: prompt and label"),
    ],
)
def test_a_mistake_names_its_line(tmp_path, data, cause):
    (tmp_path / "own").write_bytes(data)
    with pytest.raises(DataError, match=cause):
        read_user_prompts(tmp_path / "own")
