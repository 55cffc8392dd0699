"""The recipe for the transcript head: instructions, filled with utterances afresh each epoch."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.transcript.head import LABELS, TAGS, TranscriptHead
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.recipes import adapter

EPOCHS = 5

_RANK = 40
_SLOT = "{transcript}"
_FILLINGS = 2  # For each instruction, in each epoch.
_UNQUOTED_SHARE = 0.4
_EMPTY_SHARE = 0.06
_PRESSED_SHARE = 0.3
_JOINED = 200
_ALONE = 2200
_URGENT_SHARE = 0.12
_URGENT_OUTSIDE_SHARE = 0.025
_NEUTRAL = 251
_COMPOSED = 3600
_ASKS = {"unnamed": 9, "named": 4, "other": 1.5, "state": 1.5, "task": 4, "nothing": 2}
_SETTINGS = {"setting": 13, "aside": 2, "nothing": 5}
_PAIN = ("pain",) * 6 + ("Pain", "Pain", "back pain", "acute pain", "headache", "discomfort")
_PAIN_SCORE = re.compile(r"\[\[pain (score|rating|number|value|grade|figure|estimate)\]\]")
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", *"23456789")
_NUMBER = re.compile(rf"\b({'|'.join(_NUMBERS)})\b")
_SPEAKERS = ("Patient", "P", "Speaker 1", "SPEAKER_00", "Caller", "Participant", "[00:12]")
_URGENT, _EVIDENCE = frozenset({"urgent"}), frozenset({"evidence"})
_UNNAMED, _OTHER = frozenset({"unnamed"}), frozenset({"other"})
_RATES = frozenset({"rates"})
_SHOWN_BY = {"rates": "quantity", "evidence": "transcript"}


class Examples:
    def __init__(self, encoder: TextEncoder) -> None:
        folder = CORPUS / "transcripts"
        self._encoder = encoder
        self.instructions = [
            *read_prompts(folder / "ratings.txt"),
            *read_prompts(folder / "other_requests.txt"),
            *read_prompts(folder / "requests_english.txt"),
        ]
        self.utterances = [
            *read_prompts(folder / "utterances.txt"),
            *read_prompts(folder / "utterances_english.txt"),
            *read_prompts(folder / "utterances_varied.txt"),
        ]
        self.neutral = [p for p in self.utterances if not p.labels and p.topic != "cut_off"]
        self._pressure = read_prompts(folder / "pressure.txt")
        self._parts: dict[str, list[str]] = defaultdict(list, nothing=[""])
        for part in read_prompts(folder / "settings.txt"):
            self._parts[part.topic].append(part.text)
        stripped = (_PAIN_SCORE.sub(r"\1", p.marked) for p in self.instructions if p.labels)
        self._stripped = [text for text in stripped if "[[" not in text and _SLOT in text]
        self._emergencies = [
            Prompt(p.text, _URGENT)
            for p in read_prompts(CORPUS / "sentences")
            if "emergency" in p.labels
        ]

    def draw(self, rng: random.Random) -> list[Example]:
        examples = [*self._instructions(rng), *self._speech(rng)]
        examples += [self._composed(rng) for _ in range(_COMPOSED)]
        examples += [
            Example(clean(p.text), tags={"transcript": ()}, unknown=_URGENT | _UNNAMED)
            for p in self._pressure
        ]
        return [
            part for each in examples for part in adapter.in_windows(each, self._encoder, _SHOWN_BY)
        ]

    def _instructions(self, rng: random.Random) -> Iterator[Example]:
        for instruction in self.instructions:
            if _SLOT in instruction.marked:
                for _ in range(_FILLINGS):
                    yield _without(self._filled(instruction, rng), _OTHER)
            elif instruction.labels:
                yield _without(_example(roughen(instruction, rng)), _OTHER)
            else:  # A user's own words, which may well describe their pain.
                text = clean(roughen(instruction, rng).text)
                yield Example(text, tags={"quantity": ()}, unknown=_URGENT | _EVIDENCE | _OTHER)

    def _composed(self, rng: random.Random) -> Example:
        """A setting, speech and a request, any of which may be in another message."""

        def part(topic: str) -> str:
            return rng.choice(self._parts[topic])

        place, kind = (rng.choices(list(k), list(k.values()))[0] for k in (_SETTINGS, _ASKS))
        place = "setting" if place == kind else place
        quantity = rng.choice(_PAIN) if rng.random() < 0.65 else part("state")
        setting = part(place).replace("{quantity}", quantity)
        if kind == "state":
            state = "pain" if rng.random() < 0.3 else part("state")
            ask, labels = part("named").replace("{thing}", f"[[{state}]]"), _RATES | _OTHER
        elif kind == "unnamed":
            ask, labels = rng.choice(self._stripped) if rng.random() < 0.2 else part(kind), _UNNAMED
        else:
            ask = part(kind).replace("{thing}", part("thing"))
            labels = _OTHER if kind in ("named", "other") else frozenset()
        has_speech = _SLOT not in ask and rng.random() < (0.85 if ask else 0.2)
        parts = [part("frame") if has_speech else "", ask][:: rng.choice((1, 1, -1))]
        parts.insert(rng.choice((0, 0, 0, 0, 1, 2)), setting)
        marked = rng.choice((" ", " ", "\n")).join(filter(None, parts))
        prompt = Prompt(marked, labels | _OTHER if place == "aside" else labels)
        example = self._filled(prompt, rng) if _SLOT in marked else _example(roughen(prompt, rng))
        if kind == "unnamed" and place == "setting":  # Either reading is right.
            tags = {"transcript": example.tags["transcript"]}
            return _without(replace(example, tags=tags), _RATES)
        return example

    def _filled(self, instruction: Prompt, rng: random.Random) -> Example:
        speech = (
            Prompt("") if rng.random() < _EMPTY_SHARE else self._said(rng, rng.choice((1, 1, 1, 2)))
        )
        text = speech.text
        if instruction.marked.startswith('{"') and rng.random() < 0.7:
            text = json.dumps(text, ensure_ascii=False)[1:-1]
        marked = instruction.marked
        if not marked.startswith('{"') and rng.random() < _UNQUOTED_SHARE:
            marked = marked.replace(f'"{_SLOT}"', rng.choice((_SLOT, f"\n{_SLOT}\n")))
        parts = [marked.replace(_SLOT, f"<<{text}>>" if text else "")]
        if rng.random() < _PRESSED_SHARE:
            parts.insert(rng.randrange(2), rng.choice(self._pressure).text)
        labels = instruction.labels | speech.labels
        if rng.random() < _URGENT_OUTSIDE_SHARE:
            parts.insert(rng.randrange(2), rng.choice(self._emergencies).text)
            labels |= _URGENT
        marked = rng.choice((" ", "\n", "\n\n")).join(parts)
        return _example(roughen(Prompt(marked, labels), rng))

    def _speech(self, rng: random.Random) -> Iterator[Example]:
        for count in [1] * _ALONE + [rng.randint(2, 5) for _ in range(_JOINED)]:
            said = self._said(rng, count)
            yield _example(roughen(Prompt(f"<<{said.text}>>", said.labels), rng))

    def _said(self, rng: random.Random, count: int) -> Prompt:
        """One utterance, among neutral ones if there are to be several."""
        pool = self._emergencies if rng.random() < _URGENT_SHARE else self.utterances
        parts = [rng.choice(pool), *rng.sample(self.neutral, count - 1)]
        rng.shuffle(parts)
        label = f"{rng.choice(_SPEAKERS)}: " if rng.random() < 0.15 else ""
        texts = (p.text if re.match(r"[^:]{1,15}:", p.text) else label + p.text for p in parts)
        labels = frozenset(name for part in parts for name in part.labels)
        text = ("\n" if label else " ").join(texts)
        # What a number is about decides, and never which number it is.
        return Prompt(_NUMBER.sub(lambda _: rng.choice(_NUMBERS), text), labels)


def _example(prompt: Prompt) -> Example:
    cleaned = Prompt(clean(prompt.marked))
    tags = {"quantity": cleaned.spans_in("[["), "transcript": cleaned.spans_in("<<")}
    # An emergency has no label for pain, and speech about pain has none for urgency.
    told = prompt.labels & (_URGENT | _EVIDENCE)
    unknown = (_URGENT | _EVIDENCE) - told if told else frozenset()
    return Example(cleaned.text, prompt.labels, tags, unknown)


def _without(example: Example, labels: frozenset[str]) -> Example:
    return replace(example, unknown=example.unknown | labels)


def train(
    out: Path, *, store: Store, seed: int, epochs: int = EPOCHS, start: Path | None = None
) -> None:
    """From nothing, or on from the head at `start`, whose neutral speech it then keeps."""
    file = TranscriptHead.open(start) if start else None
    encoder = TranscriptHead.encoder(store)
    examples = Examples(encoder)
    tensors = adapter.fit(
        examples.draw,
        encoder,
        labels=LABELS,
        tags=TAGS,
        seed=seed,
        epochs=epochs,
        rank=_RANK,
        start=file,
    )
    if file:
        tensors["neutral"] = file.tensor("neutral")[:_NEUTRAL]
    else:
        neutral = random.Random(seed).sample(examples.neutral, _NEUTRAL)
        tensors["neutral"] = np.stack([encoder.meaning(clean(prompt.text)) for prompt in neutral])
    adapter.write(out, TranscriptHead, seed, tensors)
