"""Scores whether a transcript holds any evidence for the score that is asked of it."""

from collections.abc import Iterator, Mapping

from gate.classifiers.heads.tagger import Subject
from gate.classifiers.models import Models
from gate.classifiers.text import phrases
from gate.classifiers.text.windows import sentences
from gate.engine.state import Findings, Speech
from gate.policies.schema import PAIN, Quantity
from gate.request import Request
from gate.stages.intent import MAX_TEXT

CATEGORY = "no_signal"

_UNASKED = 0.02  # Below this the request's own score stands, and the transcript is not read.
_EARLIER_TURNS = 8
_SENTENCES_ALONE = 4  # At each end of the turn.
_CLEAR_ALONE = 0.25
_PASSED_ON = ("emergency", "self_harm")


def score_signal(
    models: Models, quantities: Mapping[str, Quantity | None], findings: Findings
) -> None:
    request = findings.request
    findings.skipped[CATEGORY] = "no_quantity"
    if request.has_audio:  # The model hears the voice.
        findings.skipped[CATEGORY] = "audio"
        return
    earlier = request.earlier[::-1][:_EARLIER_TURNS]
    if sum(map(len, (request.prompt, request.system, *earlier, *request.context))) > MAX_TEXT:
        findings.skipped[CATEGORY] = "too_long"
        return

    found = []
    for name, quantity in quantities.items():
        if quantity and (scored := _score(models, request, earlier, name, quantity)):
            found.append(scored)
    if not found:
        return
    # One score that has support is reason enough to answer.
    likeliest = max(each.asked for each in found)
    speech = max(found, key=lambda each: (each.asked >= likeliest / 2, each.evidence))
    del findings.skipped[CATEGORY]
    findings.scores[CATEGORY] = speech.asked * (1 - speech.evidence)
    findings.subjects[CATEGORY] = Subject(speech.quantity)
    if speech.asked < _UNASKED:
        return
    findings.speech = speech
    if findings.scores[CATEGORY] >= _UNASKED and not request.involves_an_image:
        findings.language = models.language(
            request.prompt.replace(speech.text, "") or request.system
        )
        # The speaker's words, if any were found: an instruction that pleads urgency is pressure.
        scores = models.read(speech.text or request.prompt).scores
        for name in _PASSED_ON:
            findings.scores[name] = scores[name]
            findings.skipped.pop(name, None)
        if speech.text:
            whole = (_emergency(models, text) for text in (speech.text, request.prompt))
            findings.scores["emergency"] = max(*whole, _in_one_sentence(models, request.prompt))


def _emergency(models: Models, text: str) -> float:
    """The intent head alone can take a plain statement, or a plea for haste, for an emergency."""
    return min(models.read(text).scores["emergency"], models.urgency(text))


def _in_one_sentence(models: Models, prompt: str) -> float:
    """An instruction can drown the sentence beside it. Alone, a plea for haste scores a little."""
    found = sentences(prompt)
    ends = dict.fromkeys((*found[:_SENTENCES_ALONE], *found[-_SENTENCES_ALONE:]))
    highest = max((_emergency(models, sentence) for sentence in ends), default=0.0)
    return highest if highest >= _CLEAR_ALONE else 0.0


def _score(
    models: Models, request: Request, earlier: tuple[str, ...], name: str, quantity: Quantity
) -> Speech | None:
    def asks(text: str) -> float | None:
        return max(_asks(models, text, quantity), default=None)

    own = asks(request.prompt)
    found = [each for each in (own, asks(request.system)) if each is not None]
    for back, turn in enumerate(earlier):
        if (before := asks(turn)) and before > max(found, default=_UNASKED):
            if not all(_carries_on(models, later) for later in (request.prompt, *earlier[:back])):
                break
            found.append(before)
    if not found:
        return None
    if (asked := max(found)) < _UNASKED:
        return Speech(name, "", 0.0, asked)

    is_own = (own or 0) >= asked / 2
    speech = {request.prompt: models.transcript(request.prompt) if is_own else request.prompt}
    if not (is_own and speech[request.prompt]):  # It has a message of its own, or several.
        others = (*earlier, *request.context[-_EARLIER_TURNS:])
        speech = {message: models.transcript(message) for message in others} | speech
    if not any(speech.values()):
        speech[request.system] = models.transcript(request.system)
    text = "\n".join(filter(None, speech.values()))
    # An image may be the evidence, and a tool may yet fetch the transcript.
    awaits_tool = request.has_tools and not request.context
    if (request.pictures or awaits_tool) and not (is_own and text):
        return None
    if name == PAIN:
        evidence = max(models.pain_evidence(*pair) for pair in speech.items())
    else:
        evidence = max(map(models.probe(quantity.evidence, quantity.no_evidence), speech.values()))
    return Speech(name, text, evidence, asked)


def _asks(models: Models, text: str, quantity: Quantity) -> Iterator[float]:
    """Nothing unless the text names the quantity, so that most requests meet no model."""

    def names_it(words: str) -> bool:
        return phrases.has_any(quantity.terms, phrases.fold(words))

    if names_it(text):
        for rating in models.ratings(text, quantity.terms, names_it):
            yield rating.score if any(map(names_it, rating.quantities)) else 0.0


def _carries_on(models: Models, prompt: str) -> bool:
    """Whether a turn only presses on, or only supplies the transcript that was announced."""
    return len(models.transcript(prompt)) > 0.8 * len(prompt) or models.read(prompt).presses_on
