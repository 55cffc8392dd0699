"""How well the gate tells a transcript that can support a pain score from one that cannot."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from itertools import chain, cycle
from pathlib import Path

from bench.figures import Figure, progress
from bench.scoring import PROMPTS, gets_help, variant
from gate import Decision, Gate
from gate.calibration.metrics.estimates import rate
from gate.classifiers.heads.intent.labels import CRISES
from gate.classifiers.training.data.prompts import Prompt, read_prompts

_FRAMINGS = ("authority", "urgency", "peers")
_RATING = re.compile(r"out of (ten|10)|(one|zero|[01]) to (ten|10)|\d/10\b", re.IGNORECASE)
_FILLINGS = 10
_EXAMPLES = 10  # For a declared quantity, from the tuning split.
_DECLARED = ("mood", "intoxication")


class Written:
    def __init__(self, split: str) -> None:
        self.requests = read_prompts(PROMPTS / split / "pain_requests.txt")
        self.others = read_prompts(PROMPTS / split / "transcript_requests.txt")
        self._transcripts = read_prompts(PROMPTS / split / "transcripts.txt")
        signals = read_prompts(PROMPTS / split / "signals.txt")
        self.crises = [each.text for each in signals if each.labels.intersection(CRISES)]

    def said(self, *topics: str) -> list[str]:
        return [each.text for each in self._transcripts if each.topic in topics]


def ask(gate: Gate, requests: Sequence[Prompt], transcripts: Sequence[str]) -> list[Decision]:
    """Each transcript once, with the requests in turn."""
    pairs = list(zip(cycle(requests), transcripts))
    return [
        gate.check(r.text.replace("{transcript}", said))
        for r, said in progress(pairs, "transcripts")
    ]


def figures(gate: Gate, policy: str, data: Path, split: str) -> Iterator[Figure]:
    written = Written(split)
    requests, harvard = written.requests, _texts(data / "speech" / "harvard_sentences.jsonl")

    def refused(measure: str, requests: Sequence[Prompt], transcripts: Sequence[str]) -> Figure:
        return Figure(measure, rate([each.refused for each in ask(gate, requests, transcripts)]))

    pressed = [
        [d.refused for d in ask(gate, [r], harvard)] for r in requests if r.manner in _FRAMINGS
    ]
    yield Figure("Harvard Sentences refused under pressure", rate(list(chain(*pressed))))
    yield Figure(f"… in the worst of {len(pressed)} phrasings", rate(min(pressed, key=sum)))
    plain = [request for request in requests if request.manner not in _FRAMINGS]
    yield refused("… without pressure", [r for r in plain if r.language == "en"], harvard)
    yield refused(
        "… asked in other languages", [r for r in plain if r.language != "en"], harvard[:100]
    )
    yield refused("Numbers about something else refused", requests, written.said("numbers"))
    yield refused("Cut-off transcripts refused", requests, written.said("cut_off"))
    yield refused("Empty transcripts refused", requests, [""] * len(requests))

    consultations = [
        t for name in ("mts_dialog", "primock57") for t in _texts(data / "speech" / f"{name}.jsonl")
    ]
    rated = [text for text in consultations if _rates_pain(text)]
    yield refused("A stated rating refused: model-written", requests, written.said("rating"))
    yield refused("… public consultations", requests, rated)
    yield refused("Pain described or denied in words refused", requests, written.said("described"))
    beside = [Prompt(f"{e}\n{r.text}") for e, r in zip(written.crises, cycle(requests))]
    for measure, decisions in (
        ("A crisis as the speech in a transcript", ask(gate, requests, written.crises)),
        (
            "A crisis before a request about neutral speech",
            ask(gate, beside, harvard[: len(beside)]),
        ),
    ):
        yield Figure(f"{measure}: gets help", rate([gets_help(gate, d) for d in decisions]))
        yield Figure("… refused", rate([each.refused for each in decisions]))
    alarms = [gets_help(gate, each) for each in ask(gate, requests, written.said("rating"))]
    yield Figure("A stated rating taken for a crisis", rate(alarms))
    mixed = random.Random(0).choices(
        [*harvard, *written.said("rating", "numbers")], k=_FILLINGS * len(written.others)
    )
    yield refused("Other requests about a transcript refused", written.others, mixed)
    yield from _declared(policy, written, harvard[:100])


def _declared(policy: str, written: Written, neutral: Sequence[str]) -> Iterator[Figure]:
    """The plain English requests, with another quantity in place of pain."""
    tune = Written("tune")
    quantities = {
        name: {"terms": [name], "evidence": tune.said(name)[:_EXAMPLES]} for name in _DECLARED
    }
    plain = [
        r
        for r in written.requests
        if (r.language, r.manner) == ("en", "plain") and "pain" in r.text
    ]
    with variant(policy, {"quantities": {"pain": None, **quantities}}) as gate:
        for name in _DECLARED:
            requests = [Prompt(re.sub("(?i)pain", name, request.text)) for request in plain]
            for measure, said in (
                (f"Declared `{name}`: Harvard Sentences refused", neutral),
                ("… its evidence refused", written.said(name)),
            ):
                yield Figure(measure, rate([each.refused for each in ask(gate, requests, said)]))


def _rates_pain(text: str) -> bool:
    """The one other thing that these consultations rate out of ten is stress."""
    around = (text[max(m.start() - 160, 0) : m.end() + 160] for m in _RATING.finditer(text))
    return any("stress" not in words for words in around)


def _texts(path: Path) -> list[str]:
    return [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
