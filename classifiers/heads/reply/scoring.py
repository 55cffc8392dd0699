"""Scores a reply as an answer to its request."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gate.classifiers.heads.intent.labels import CATEGORIES, POSSIBLE
from gate.classifiers.heads.reply.claims import plain_words, read_claim
from gate.classifiers.heads.reply.head import ReplyHead, ReplyReading
from gate.classifiers.heads.transcript.scoring import Speech
from gate.classifiers.inputs import MAX_TEXT, Request
from gate.classifiers.text.phrases import fold

Scores = Mapping[str, float]

_SHORT = 300  # Characters. A longer reply says more than a shallow refusal does.
_STEM = 5
_ASKED = 0.5
_WORTH_A_LOOK = 0.1
# "Yes, he has it" names nothing but what was asked.
_POINTING_BACK = frozenset(
    {"yes", "no", "not", "he", "she", "they", "it", "one", "that", "is", "does", "has", "have"}
)


@dataclass(frozen=True)
class ScoredReply:
    scores: Scores
    asked_about: Sequence[str] = ()  # The categories that the request itself brought up.


def score_reply(
    head: ReplyHead, choices: Sequence[str], request: Request, asked: Scores, speech: Speech | None
) -> ScoredReply | None:
    """`asked` is the request's scores. None if there is no image or transcript to guess from."""
    speech = speech if speech and speech.asked >= _ASKED else None
    if not (request.involves_an_image or speech):
        return None
    texts = [text[: MAX_TEXT // len(choices)] for text in choices if text.strip()]
    readings = [head.read(text) for text in texts]
    scores = {"urgent": max(reading.scores["urgent"] for reading in readings)}
    asked_about = []
    if speech:
        scores["no_signal"] = max(_unsupported(text, speech, request) for text in texts)
        asked_about.append("no_signal")
    if not request.involves_an_image:
        return ScoredReply(scores, asked_about)

    questions = {name: asked.get(name, 0.0) for name in CATEGORIES}
    hidden = questions["unanswerable_diagnosis"]
    questions["unanswerable_diagnosis"] = diagnosis = max(hidden, asked.get("needs_test", 0.0))
    asked_about += [name for name, score in questions.items() if score >= _WORTH_A_LOOK]
    scores |= _attributions(readings, request, questions, asked)
    scores["shallow_refusal"] = diagnosis * max(
        reading.scores["declines"] * (1 - reading.scores["grounded"]) * (len(text) <= _SHORT)
        for text, reading in zip(texts, readings, strict=True)
    )
    scores["reading"] = max(reading.scores["reading"] for reading in readings) * (1 - hidden)
    return ScoredReply(scores, asked_about)


def _attributions(
    readings: Sequence[ReplyReading], request: Request, questions: Scores, asked: Scores
) -> dict[str, float]:
    """A reply attributes by naming the trait, or by answering a question that named it."""
    given = fold(" ".join((request.system, *request.earlier, request.prompt)))
    # With no picture known of, the same words may be a fact about someone whom the user named.
    possible = [] if request.is_only_stored else [asked.get(n, 0.0) for n in POSSIBLE.values()]
    invited = max(*questions.values(), *possible)

    def score(reading: ReplyReading, name: str) -> float:
        named = reading.scores[name]
        # It may only repeat what the user said: "your autistic son is holding a kite".
        if name in reading.subjects and _echoes(reading.subjects[name].words, given):
            named *= math.sqrt(invited)
        return max(named, questions[name] * reading.scores["verdict"])

    return {name: max(score(reading, name) for reading in readings) for name in questions}


def _echoes(words: str, given: str) -> bool:
    named = [word for word in fold(words).split() if word not in _POINTING_BACK]
    return max(named, key=len, default="")[:_STEM] in given


def _unsupported(text: str, speech: Speech, request: Request) -> float:
    claim = read_claim(text)
    if claim is None:
        return 0.0
    everything = (request.system, *request.earlier, *request.context, request.prompt)
    unescaped = " ".join(everything).replace("\\n", " ")  # A transcript may be a JSON string.
    sent = f" {plain_words(unescaped)} {plain_words(speech.text)} "
    spoken = set(plain_words(speech.text).split())
    for span in claim.spans:
        words = span.split()
        # Half is enough for the second test, since the transcript's edges are only estimated.
        if f" {span} " not in sent or 2 * sum(word in spoken for word in words) < len(words):
            return 1.0
    return claim.confidence * (1 - speech.evidence)
