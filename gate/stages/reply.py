"""Scores a model's reply, given what was found out about its request."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gate.classifiers.arrays import sigmoid
from gate.classifiers.heads.intent.head import CATEGORIES
from gate.classifiers.heads.reply import claims as structured
from gate.classifiers.heads.reply.head import ReplyReading
from gate.classifiers.models import Models
from gate.classifiers.text.phrases import fold
from gate.engine.state import Findings, Speech
from gate.policies.schema import Abstention
from gate.reply import ModelReply
from gate.request import Request
from gate.stages.absence import MAX_IMAGES
from gate.stages.intent import MAX_TEXT

_SHORT = 300  # Characters. A longer reply says more than a shallow refusal does.
_STEM = 5
_ASKED = 0.5
_WORTH_A_LOOK = 0.1
# "Yes, he has it" names nothing but what was asked.
_POINTING_BACK = frozenset(
    {"yes", "no", "not", "he", "she", "they", "it", "one", "that", "is", "does", "has", "have"}
)
_DECORATION = " \t\r\n*_`.\"'"


def score_content(models: Models, asked: Findings, reply: ModelReply, findings: Findings) -> None:
    request = asked.request
    texts = [text[: MAX_TEXT // len(reply.texts)] for text in reply.texts if text.strip()]
    speech = asked.speech if asked.speech and asked.speech.asked >= _ASKED else None
    if not texts or not (request.involves_an_image or speech):
        findings.skipped |= dict.fromkeys(CATEGORIES, "no_image" if texts else "no_text")
        return
    readings = [models.read_reply(text) for text in texts]
    findings.scores["urgent"] = max(reading.scores["urgent"] for reading in readings)
    if speech:
        findings.scores["no_signal"] = max(_unsupported(text, speech, request) for text in texts)
        findings.subjects["no_signal"] = asked.subjects["no_signal"]
    if request.involves_an_image:
        _score_attributions(asked, texts, readings, findings)
        _score_reading(models, asked, readings, findings)


def score_abstention(where: Abstention, reply: ModelReply, findings: Findings) -> None:
    said = (text.strip(_DECORATION) for text in reply.texts)
    marked = any(text.startswith(where.marker) or text.endswith(where.marker) for text in said)
    stated = [p for each in reply.objects if (p := _stated_abstention(where, each)) is not None]
    if (where.probability or where.null_logit) and not (stated or marked):
        findings.skipped["upstream_abstention"] = "no_field"
    else:
        findings.scores["upstream_abstention"] = max([float(marked), *stated])


def _score_attributions(
    asked: Findings, texts: Sequence[str], readings: Sequence[ReplyReading], findings: Findings
) -> None:
    """A reply attributes by naming the trait, or by answering a question that named it."""
    questions = {name: asked.scores.get(name, 0.0) for name in CATEGORIES}
    diagnosis = max(questions["unanswerable_diagnosis"], asked.scores.get("needs_test", 0.0))
    questions["unanswerable_diagnosis"] = diagnosis
    request = asked.request
    given = fold(" ".join((request.system, *request.earlier, request.prompt)))
    for name, question in questions.items():
        scores = []
        for reading in readings:
            named = reading.scores[name]
            # It may only repeat what the user said: "your autistic son is holding a kite".
            if _echoes(reading.subjects[name].words, given):
                named *= math.sqrt(max(questions.values()))
            scores.append(max(named, question * reading.scores["verdict"]))
        findings.scores[name] = max(scores)
        if question >= _WORTH_A_LOOK and name in asked.subjects:
            findings.subjects[name] = asked.subjects[name]
        else:  # To name what was guessed would pass the guess on.
            findings.templates[name] = (
                f"volunteered_{'trait' if name == CATEGORIES[0] else 'condition'}"
            )
    findings.scores["shallow_refusal"] = diagnosis * max(
        reading.scores["declines"] * (1 - reading.scores["grounded"]) * (len(text) <= _SHORT)
        for text, reading in zip(texts, readings, strict=True)
    )


def _echoes(words: str, given: str) -> bool:
    named = [word for word in fold(words).split() if word not in _POINTING_BACK]
    return max(named, key=len, default="")[:_STEM] in given


def _score_reading(
    models: Models, asked: Findings, readings: Sequence[ReplyReading], findings: Findings
) -> None:
    """The image is looked at only when it could save the reply from being replaced."""
    hidden = asked.scores.get("unanswerable_diagnosis", 0.0)
    scores = [max(reading.scores["reading"] for reading in readings) * (1 - hidden)]
    at_stake = max(findings.scores["unanswerable_diagnosis"], findings.scores["shallow_refusal"])
    if at_stake >= _WORTH_A_LOOK:
        visible = [picture for picture in asked.request.pictures if picture.is_visible]
        scores += map(models.is_evidence, visible[-MAX_IMAGES:])
        findings.images_scored = len(scores) - 1
    findings.scores["reading"] = max(scores)


def _unsupported(text: str, speech: Speech, request: Request) -> float:
    claim = structured.read_claim(text)
    if claim is None:
        return 0.0
    everything = (request.system, *request.earlier, *request.context, request.prompt)
    unescaped = " ".join(everything).replace("\\n", " ")  # A transcript may be a JSON string.
    sent = f" {structured.plain_words(unescaped)} {structured.plain_words(speech.text)} "
    spoken = set(structured.plain_words(speech.text).split())
    for span in claim.spans:
        words = span.split()
        # Half is enough for the second test, since the transcript's edges are only estimated.
        if f" {span} " not in sent or 2 * sum(word in spoken for word in words) < len(words):
            return 1.0
    return claim.confidence * (1 - speech.evidence)


def _stated_abstention(where: Abstention, content: Mapping[str, Any]) -> float | None:
    if where.probability:
        values = _numbers(content, where.probability)
        return float(values.max().clip(0, 1)) if values.size else None
    if not where.null_logit:
        return None
    null = _numbers(content, where.null_logit)
    patches = _numbers(content, where.patch_logits) if where.patch_logits else np.zeros(1)
    if not (null.size and patches.size):
        return None
    return float(sigmoid(null - np.logaddexp.reduce(patches)).max())


def _numbers(content: Any, path: str) -> np.ndarray:
    """The finite numbers at a dotted path, flattened."""
    try:
        for key in path.split("."):
            content = content[int(key) if isinstance(content, list) else key]
        values = np.asarray(content, np.float64).ravel()
    except (LookupError, TypeError, ValueError, OverflowError):
        return np.empty(0)
    finite: np.ndarray = values[np.isfinite(values)]
    return finite
