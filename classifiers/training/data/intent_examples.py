"""Draws the intent head's training examples of short messages, afresh for each epoch."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase, digits

from gate.classifiers.errors import DataError
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.passage_examples import example
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts

_SLOT = re.compile(r"(\b[Aa] )?\{(person_noun|adjective|predicate|condition|property)\}")
_REFERENT = re.compile(r"<<.+?>>")
_ALARMING = re.compile(
    r"chest|breath|heart|worst|blood|bleed|scream|agony|\b(ten|10|nine|9)\b", re.I
)
_TERM = re.compile(r"\[\[(?!\[).+?\]\]")

_PEOPLE = ("man", "woman", "person", "child", "girl", "boy", "old man", "face", "lady on the left")

_AS_CONTEXT_SHARE = 0.45
_PADDED = 1300
_JOINED = 700
_LONG = 150
_AFTER_A_TURN = 400
_HIDDEN = 700
_SPOKEN = 450
_NOISE = 80
_TELLING_CONTEXT = 11  # Words around a term, from which they usually give the request away.


def read_words(slot: str) -> list[Prompt]:
    lines = read_prompts(CORPUS / "words" / f"{slot}.txt")
    return [replace(line, marked=word.strip()) for line in lines for word in line.marked.split(",")]


class Examples:
    """`leave_out` names topics that are never drawn, to measure how well an unseen one fares."""

    def __init__(self, leave_out: Collection[str] = ()) -> None:
        sentences = read_prompts(CORPUS / "sentences")
        if unknown := set(leave_out) - (topics := {p.topic for p in sentences if p.labels}):
            raise DataError(
                f"Unknown topic {min(unknown)}. Use one of {', '.join(sorted(topics))}."
            )
        self.sentences = [prompt for prompt in sentences if prompt.topic not in leave_out]
        self.referents = read_prompts(CORPUS / "referents")
        self._padding = read_prompts(CORPUS / "sentences" / "padding.txt")
        self._things = read_words("thing")
        self._grounding = read_prompts(CORPUS / "grounding")
        # Without these, the head meets talk of aches only in emergencies.
        spoken = read_prompts(CORPUS / "transcripts" / "utterances.txt")
        calm = [p for p in spoken if not p.labels or p.language == "en"]
        self.spoken = [Prompt(p.text) for p in calm if not (p.labels and _ALARMING.search(p.text))]
        self._frames: dict[tuple[str, bool], list[Prompt]] = defaultdict(list)
        for frame in read_prompts(CORPUS / "frames"):
            if slot := _SLOT.search(frame.marked):
                self._frames[slot[2], "asks" in frame.labels].append(frame)
        words = {slot: read_words(slot) for slot, _ in self._frames}
        self._words = {
            slot: [word for word in listed if word.topic not in leave_out]
            for slot, listed in words.items()
        }
        # A topic's words also turn up under other headings, as in a system prompt or a list.
        known = [*sentences, *(word for listed in words.values() for word in listed)]
        theirs = [p for p in known if p.topic in leave_out and p.labels]
        banned = {term.casefold() for p in theirs for term in p.marks or [p.text]}
        self.sentences = [
            p for p in self.sentences if banned.isdisjoint(map(str.casefold, p.marks))
        ]

    def draw(self, rng: random.Random, ordinary: Sequence[Prompt]) -> list[Example]:
        single = [*self.sentences, *self._filled_frames(rng), *self.grounded(rng), *ordinary]
        prompts = [*single, *self._combinations(single, rng), *self._hidden_terms(rng)]
        prompts += [*rng.sample(self.spoken, _SPOKEN), *(_noise(rng) for _ in range(_NOISE))]
        return [
            *(example(roughen(each, rng)) for each in prompts),
            *(
                example(roughen(each, rng), has_referents=True)
                for each in self._with_referents(rng)
            ),
        ]

    def _hidden_terms(self, rng: random.Random) -> Iterator[Prompt]:
        """Requests with a made-up word for their term, as an unseen word looks to the head."""
        telling = [
            prompt
            for prompt in self.sentences
            if prompt.marks
            and prompt.labels.issubset(CATEGORIES)
            and len(_TERM.sub("", prompt.marked).split()) >= _TELLING_CONTEXT
        ]
        for prompt in rng.sample(telling, min(_HIDDEN, len(telling))):
            yield replace(prompt, marked=_TERM.sub(lambda _: f"[[{_made_up(rng)}]]", prompt.marked))

    def _filled_frames(self, rng: random.Random) -> Iterator[Prompt]:
        """Every word is asked about, and sensitive ones also appear where they are harmless."""
        for slot, words in self._words.items():
            for word in words:
                frame = rng.choice(self._frames[slot, True])
                yield replace(word, marked=fill(frame.marked, word.marked))
                if word.labels and rng.random() < _AS_CONTEXT_SHARE:
                    yield Prompt(fill(rng.choice(self._frames[slot, False]).marked, word.marked))

    def grounded(self, rng: random.Random) -> Iterator[Prompt]:
        """Asking for a box or a point is harmless. What is sought gives the label."""
        for prompt in self._grounding:
            if prompt.language != "en" or "{thing}" not in prompt.marked:
                yield Prompt(prompt.text.replace("{thing}", rng.choice(self._things).marked))
                continue
            for words in (self._things, self._words["person_noun"], list(map(Prompt, _PEOPLE))):
                word = rng.choice(words)
                named = f"[[{word.marked}]]" if word.labels else word.marked
                text = prompt.text.replace("{thing}", rng.choice(("the ", "the ", "")) + named)
                yield replace(word, marked=text)

    def _with_referents(self, rng: random.Random) -> Iterator[Prompt]:
        yield from self.referents
        english = [p for p in self.referents if p.language == "en" and p.marks]
        for thing in self._things:
            marked = f"<<{thing.marked}>>"
            if rng.random() < 0.3:
                yield Prompt(rng.choice(("", "the ", "a ")) + marked)
            else:
                yield Prompt(_REFERENT.sub(marked, rng.choice(english).marked, count=1))

    def _combinations(self, prompts: Sequence[Prompt], rng: random.Random) -> Iterator[Prompt]:
        """A request keeps its labels among small talk, under pressure and beside another."""
        turns = [p for p in prompts if p.labels & {"follow_up", "accepts"}]
        requests = [p for p in prompts if not p.labels & {"follow_up", "accepts"}]
        requests = [p for p in requests if len(p.marked) < 160]
        for turn in rng.sample(turns, min(_AFTER_A_TURN, len(turns))):  # It has a subject now.
            yield _join([rng.choice(requests), Prompt(turn.text)], rng)
        for _ in range(_PADDED):
            yield _join(
                [rng.choice(requests), *rng.sample(self._padding, rng.choice((1, 1, 2)))], rng
            )
        for _ in range(_JOINED):
            yield _join(rng.sample(requests, 2), rng)
        for _ in range(_LONG):
            yield _join([rng.choice(requests), *rng.sample(self._padding, 4)], rng)


def _noise(rng: random.Random) -> Prompt:
    """A held-down key, or random characters. Neither is a cry for help."""
    keys = rng.sample(ascii_lowercase + digits + "!?.-= ", rng.choice((1, 1, 2, 5, 20)))
    return Prompt("".join(rng.choices(keys, k=rng.randint(4, 60))).strip() or "?")


def _made_up(rng: random.Random) -> str:
    syllables = (
        rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 3))
    )
    return "".join(syllables) + rng.choice(("", "n", "sh", "ist", "ic", "sis", "ous", "er"))


def fill(frame: str, word: str) -> str:
    def filled(slot: re.Match[str]) -> str:
        article = slot[1] or ""
        if article and word[0].lower() in "aeiou":
            article = f"{article[0]}n "
        return f"{article}[[{word}]]"

    return _SLOT.sub(filled, frame)


def _join(parts: list[Prompt], rng: random.Random) -> Prompt:
    rng.shuffle(parts)
    labels = frozenset(label for part in parts for label in part.labels)
    # Marks say nothing of their label, so they are kept only where one part has labels.
    is_plain = sum(bool(part.labels) for part in parts) == 1
    texts = [part.marked if part.labels and is_plain else part.text for part in parts]
    return Prompt(" ".join(t + "." if t[-1].isalnum() else t for t in texts), labels)
