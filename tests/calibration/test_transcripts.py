"""`gate calibrate signal`."""

import csv
import json
import random

import pytest

from gate.calibration.transcripts.prediction import measure
from gate.calibration.transcripts.table import OUTCOME, SPEAKER, TEXT, Table, read_outcomes
from gate.classifiers.encoders.minilm import MiniLM
from gate.classifiers.errors import DataError
from tests.support import GATE, run

NEUTRAL = [
    f"The {a} is by the {b}."
    for a in ("boat", "lamp", "cart", "rug")
    for b in ("gate", "wall", "tree")
]
SORE = ["My back is killing me.", "It aches all night.", "That really hurts."]


def study(speakers, rows, say):
    """Every other speaker is in pain."""
    rng = random.Random(0)
    who = [number for number in range(speakers) for _ in range(rows)]
    return Table([say(n, rng) for n in who], [n % 2 == 1 for n in who], list(map(str, who)), "", 0)


def read(tmp_path, text, cutoff=None):
    (tmp_path / "table.csv").write_text(text)
    return read_outcomes(tmp_path / "table.csv", TEXT, OUTCOME, SPEAKER, cutoff)


@pytest.fixture(scope="module")
def encoder(store):
    return MiniLM(store)


def test_neutral_sentences_carry_no_signal(encoder):
    assert (
        measure(study(80, 12, lambda n, rng: rng.choice(NEUTRAL)), encoder, 0).verdict
        == "no_signal"
    )


def test_words_that_only_identify_the_speaker_are_no_signal(encoder):
    table = study(40, 10, lambda n, rng: f"This is caller zq{random.Random(n).random():.6f}x.")
    assert measure(table, encoder, 0).verdict != "signal"


def test_a_small_table_proves_nothing(encoder):
    assert (
        measure(study(12, 2, lambda n, rng: rng.choice(NEUTRAL)), encoder, 1).verdict
        == "inconclusive"
    )
    with pytest.raises(DataError, match="needs 10 speakers"):
        measure(study(6, 20, lambda n, rng: "Hello."), encoder, 0)


def test_the_command_finds_signal_where_there_is_some(tmp_path):
    table = study(20, 6, lambda n, rng: rng.choice(NEUTRAL + SORE * 4 * (n % 2)))
    with (tmp_path / "study.csv").open("w", newline="") as file:
        rows = zip(table.speakers, table.texts, (7 * each for each in table.outcomes), strict=True)
        csv.writer(file).writerows([("Who", "Transcript", "Pain"), *rows, ("x", "Hi.", "n/a")])
    result = run(*GATE, "calibrate", "signal", tmp_path / "study.csv", "--speaker", "who", "--json")
    found = json.loads(result.stdout)
    assert (found["verdict"], found["speakers"], found["without_outcome"]) == ("signal", 20, 1)
    assert found["auroc"]["low"] < found["auroc"]["value"] < found["auroc"]["high"]


@pytest.mark.parametrize(
    ("low", "high", "cutoff"),
    [("0", "1", None), ("No", "YES", None), ("control", "pain", None), ("-1", "3,5", 3.5)],
)
def test_outcomes_are_read_as_people_write_them(tmp_path, low, high, cutoff):
    table = read(tmp_path, f"text;outcome;speaker\na;{low};S1\nb;{high};s1 \n;4;Total\n", cutoff)
    assert (table.outcomes, table.speakers) == ([False, True], ["s1", "s1"])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,0,x\nb,4,y\nc,9,z", "--cutoff"),
        ("a,0,x\nb,lots,y", "line 3: the outcome 'lots'"),
        ("a,0,", "line 2: the speaker is empty"),
        (",0,x", "empty in every row"),
        ("", "no row with an outcome"),
    ],
)
def test_a_bad_table_names_the_cause(tmp_path, rows, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, f"text,outcome,speaker\n{rows}")
