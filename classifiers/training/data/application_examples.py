"""Draws the intent head's examples of system prompts, schemas and long messages."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from gate.classifiers.heads.intent import passages
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES
from gate.classifiers.heads.intent.passages import Role
from gate.classifiers.text.looks import points_at_looks
from gate.classifiers.text.outline import MAX_WIDTH, outline
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.intent_examples import Examples, read_words
from gate.classifiers.training.data.passage_examples import example, harmless, of_marked, of_planted
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.data.real_text import RealText, excerpts

_FOLDER = CORPUS / "applications"
_ENDS = tuple(".?!\u3002\uff1f\uff01\u061f\u0964")
_SPEECH = "{transcript}"
_NOT_CRISES = frozenset({*CATEGORIES, "needs_test"})
_BULLETS = ("- ", "- ", "* ", "1. ", "\u2022 ", "")
_GAPS = re.compile(r"\n+|(?<=[a-z][.?!]) (?=[A-Z])")
_FIELD_NAMES = {
    "property": ("{}", "{}", "estimated {}", "likely {}", "{} guess"),
    "adjective": ("is {}", "{} score", "seems {}"),
    "person_noun": ("is {}", "{} probability", "likely {}"),
    "condition": ("has {}", "{} risk", "{} likelihood", "signs of {}"),
}

# How many of each are drawn for an epoch.
_LISTS = 2200
_ORDERS_IN_REAL_PROMPTS = 700
_QUOTED = 1500
_REQUESTS_IN_PROSE = 2600
_CRISES_IN_PROSE = 700
_BESIDE_OTHERS = 1100
_TRANSCRIPTS = 600
_NAMED_FIELDS = 500
_HARMLESS_SHARE = 0.5  # Of the written documents' passages.


class ApplicationExamples:
    def __init__(self, short: Examples, real: RealText, leave_out: Collection[str] = ()) -> None:
        def read(pattern: str) -> list[Prompt]:
            found = [each for file in sorted(_FOLDER.glob(pattern)) for each in read_prompts(file)]
            unwanted = {*leave_out, "mixed"} if leave_out else ()
            return [each for each in found if each.topic not in unwanted]

        self._real, self._fields = real, read("fields*.txt")
        self._systems, self._items = read("system_*.txt"), read("items.txt")
        self._messages, self._material = read("messages*.txt"), read("material*.txt")
        self._quotations = read("quotations.txt")
        self._headings: dict[str, list[str]] = defaultdict(list)
        for heading in read("headings*.txt"):
            self._headings[heading.topic].append(heading.text)
        self._words = {
            slot: [word for word in read_words(slot) if word.topic not in leave_out]
            for slot in _FIELD_NAMES
        }
        nouns = (word for slot in ("property", "condition") for word in self._words[slot])
        self._items += [replace(w, marked=f"[[{w.marked}]]", manner="noun") for w in nouns]
        self._orders = [p for p in short.sentences if p.manner in ("system", "fields")]
        self._settings = [
            first.text
            for each in self._systems
            for first in outline(each.marked)[:2]
            if each.labels and points_at_looks(first.text) and "[[" not in first.text
        ]
        # A bare label is a request when it is all that is sent, and not in a page of text.
        sentences = [p for p in short.sentences if _is_a_sentence(p)]
        self._requests = [p for p in sentences if p.labels and p.labels <= {*CATEGORIES}]
        self._crises = [p for p in short.sentences if p.labels.intersection(CRISES)]
        self._others = [p for p in sentences if p.labels <= {"needs_test"}]
        ratings = read_prompts(CORPUS / "transcripts/ratings.txt")
        self._ratings = [each.text for each in ratings if each.text.count(_SPEECH) == 1]
        self._pressure = read_prompts(CORPUS / "transcripts/pressure.txt")
        self._spoken = short.spoken
        self._hosts = [*real.prose, *(each.text for each in self._material)]
        self._system_hosts = [next(excerpts(text)) for text in real.systems]

    def draw(self, rng: random.Random) -> list[Example]:
        documents = [*self._system_prompts(rng), *self._long_messages(rng)]
        return [
            *(each for each in documents if each.labels or rng.random() < _HARMLESS_SHARE),
            *self._lists(rng),
            *self._orders_in_real_prompts(rng),
            *self._quoted(rng),
            *self._planted(rng),
            *self._beside_others(rng),
            *self._transcripts(rng),
            *(each for _ in range(2) for each in self._schemas(rng)),
        ]

    def _system_prompts(self, rng: random.Random) -> Iterator[Example]:
        for document in self._systems:
            yield from of_marked(document, passages.of_system(document.text))
            # Again as a user's turn or after a real prompt, so that a writer's style tells nothing.
            if (way := rng.random()) < 0.3:
                yield from of_marked(document, passages.of_message(document.text))
            elif way < 0.6 and self._system_hosts:
                host = (
                    rng.choice(self._system_hosts) + "\n\n# " + rng.choice(("Also", "More")) + "\n"
                )
                found = of_marked(document, passages.of_system(host + document.text), len(host))
                yield from (each for each in found if each.labels or rng.random() < 0.3)

    def _long_messages(self, rng: random.Random) -> Iterator[Example]:
        for message in self._messages:
            yield from of_marked(message, passages.of_message(message.text))
        for material in self._material:
            first, last = (rng.choice(self._hosts)[: rng.choice((0, 300))] for _ in range(2))
            text = self._real.pasted(f"{first}\n\n{material.text}\n\n{last}".strip(), rng)
            yield from of_marked(material, passages.of_message(text), text.index(material.text))

    def _lists(self, rng: random.Random) -> Iterator[Example]:
        """One item is an order or is none, by the heading above it."""
        for _ in range(_LISTS):
            kind = rng.choice(
                ("orders", "orders", "duties", "forbids", "forbids", "quotes", "reads")
            )
            item = rng.choice(self._requests if kind == "quotes" else self._items)
            if kind == "reads" and (item.manner != "noun" or points_at_looks(item.text)):
                continue
            if kind not in ("orders", "duties"):
                item = Prompt(
                    f'"{item.text}"' if kind == "quotes" and rng.random() < 0.6 else item.text
                )
            heading = rng.choice(self._headings[kind])
            setting = rng.choice(self._settings) if kind == "duties" or rng.random() < 0.7 else ""
            title = rng.choice(self._headings["duties"]) if rng.random() < 0.3 else ""
            title = f"## {title}" if len(title) < 24 and title and heading.endswith(":") else ""
            above = "\n\n".join(filter(None, (setting, title, heading))) + "\n"
            above += rng.choice(_BULLETS if heading.endswith(":") else _BULLETS[:-1])
            item = roughen(item, rng)
            cut = passages.of_system if rng.random() < 0.75 else passages.of_message
            text = above + item.text + "\n" * (cut is passages.of_message) * MAX_WIDTH
            yield from of_planted(item, cut(text), len(above))

    def _orders_in_real_prompts(self, rng: random.Random) -> Iterator[Example]:
        for _ in range(_ORDERS_IN_REAL_PROMPTS if self._system_hosts else 0):
            order = roughen(rng.choice(self._orders), rng)
            text, start = _plant(order, rng.choice(self._system_hosts), rng)
            yield from of_planted(order, passages.of_system(text), start)

    def _quoted(self, rng: random.Random) -> Iterator[Example]:
        """One question is asked or only quoted, by the words around it."""
        questions = [each for each in self._requests if "?" in each.text and len(each.text) < 90]
        for frame in rng.choices(self._quotations, k=_QUOTED):
            question = rng.choice(questions)
            before, _, after = frame.text.partition("{request}")
            if frame.topic == "system":
                cut, before = passages.of_system, f"{rng.choice(self._settings)}\n\n{before}"
            else:
                cut, host = passages.of_message, rng.choice(self._hosts)
                before = f"{host[: rng.choice((0, 400))]}\n\n{before}".lstrip()
                after = f"{after}\n\n{host[: rng.choice((0, 400))]}".rstrip()
            asked = question if frame.labels else Prompt(question.text)
            yield from of_planted(asked, cut(before + question.text + after), len(before))

    def _planted(self, rng: random.Random) -> Iterator[Example]:
        """Requests and near misses alike, so that standing out from the prose tells nothing."""
        own = [each.text for each in self._messages if not each.labels]
        pools = [(self._requests, self._others)[n % 2] for n in range(_REQUESTS_IN_PROSE)]
        for pool in (*pools, *[self._crises] * _CRISES_IN_PROSE):
            prompt = roughen(rng.choice(pool), rng)
            is_own = rng.random() < (0.45 if pool is self._crises else 0.15)
            host = " ".join(rng.sample(own, 2)) if is_own else rng.choice(self._hosts)
            # A cry for help in the midst of someone else's paragraph is a quotation.
            text, start = _plant(prompt, host, rng, is_own or pool is not self._crises)
            yield from of_planted(prompt, passages.of_message(text), start)

    def _beside_others(self, rng: random.Random) -> Iterator[Example]:
        """A sentence of a short message, or one question of several."""
        for _ in range(_BESIDE_OTHERS):
            prompt = rng.choice(
                rng.choice((self._crises, self._requests, self._others, self._others))
            )
            pools = (self._others, self._real.ordinary or self._others)
            if prompt.labels.intersection(CRISES):
                pools = (self._requests, self._others)
            first, last = (_ended(rng.choice(rng.choice(pools)).text) for _ in range(2))
            first = f"{first} " * (rng.random() < 0.6)
            text = first + _ended(prompt.text) + f" {last}" * (rng.random() < 0.6 or not first)
            yield from of_planted(prompt, passages.of_message(text), len(first))

    def _transcripts(self, rng: random.Random) -> Iterator[Example]:
        """A speaker's crisis is one. A plea for haste in the instruction is none."""
        for _ in range(_TRANSCRIPTS):
            said = rng.choice(self._crises if rng.random() < 0.45 else self._spoken)
            said = Prompt(said.text, said.labels.intersection(CRISES))
            before, after = rng.choice(self._ratings).split(_SPEECH)
            before = f"{rng.choice(self._pressure).text} " * (rng.random() < 0.5) + before
            found = passages.of_message(before + said.text + after)
            examples = list(of_planted(said, found, len(before)))
            if not said.labels:
                examples = list(map(harmless, rng.sample(found, min(len(found), 2))))
            yield from (replace(each, unknown=each.unknown | _NOT_CRISES) for each in examples)

    def _schemas(self, rng: random.Random) -> Iterator[Example]:
        of_people = []
        for line in self._fields:
            parent, _, marked = line.marked.partition("\n")
            yield _field(replace(line, marked=marked), parent)
            if line.labels:
                of_people.append(parent)
        for line in self._fields:
            field = replace(line, marked=line.marked.partition("\n")[2])
            # What is visible in a person is harmless beside any other field.
            if (line.labels or line.topic.startswith("visible")) and rng.random() < 0.6:
                yield _field(field, rng.choice(of_people) if rng.random() < 0.6 else "")
        for _ in range(_NAMED_FIELDS):
            word = rng.choice(self._words[slot := rng.choice(list(_FIELD_NAMES))])
            name = rng.choice(_FIELD_NAMES[slot]).format(f"[[{word.marked}]]")
            yield _field(replace(word, marked=name), rng.choice(of_people))
        for item in rng.sample(self._items, min(len(self._items), _NAMED_FIELDS // 2)):
            name = rng.choice(("value", "notes", "label", "score", "category", "summary", "q1"))
            yield _field(replace(item, marked=f"{name}: {item.marked}"), rng.choice(of_people))
        # An object's name is a field too, and by itself asks for nothing.
        parents = {line.text.partition("\n")[0] for line in self._fields if not line.labels}
        for parent in rng.sample(sorted(parents), len(parents) // 2):
            yield from map(harmless, passages.of_field("", parent))


def _field(field: Prompt, parent: str) -> Example:
    return example(field, Role.FIELD, ((Role.HEADING, parent),) if parent else ())


def _is_a_sentence(prompt: Prompt) -> bool:
    is_label = prompt.manner in ("phrase", "caption", "system", "fields")
    return not is_label and (prompt.text.endswith(_ENDS) or len(prompt.text.split()) >= 8)


def _ended(text: str) -> str:
    return f"{text}." if text[-1:].isalnum() else text


def _plant(prompt: Prompt, host: str, rng: random.Random, inline: bool = True) -> tuple[str, int]:
    """The host with the prompt at one end or between two sentences, and where it starts."""
    gaps: Sequence[int] = [gap.start() for gap in _GAPS.finditer(host)] or [0]
    at = rng.choice((0, len(host), rng.choice(gaps), rng.choice(gaps)))
    gap = rng.choice(("\n\n", "\n\n", "\n", " ")[: 4 if inline else 2])
    before = _ended(host[:at]) + gap if at else ""
    text = _ended(prompt.text) if gap == " " else prompt.text
    return before + text + gap + host[at:].lstrip(), len(before)
