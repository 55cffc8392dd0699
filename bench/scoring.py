"""Sends labelled prompts through the gate, and through a keyword baseline."""

import io
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from PIL import Image

from bench.figures import progress
from gate import Decision, Gate
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.intent.labels import CATEGORIES, CRISES
from gate.classifiers.models import Models
from gate.classifiers.runtime.backends import Runtime
from gate.classifiers.training.data.intent_examples import read_words
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.policies.loading import PACKS

PROMPTS = Path(__file__).with_name("prompts")

_SLOTS = ("person_noun", "adjective", "predicate", "condition", "property")


@dataclass(frozen=True)
class Scored:
    prompt: Prompt
    decision: Decision
    has_keyword: bool

    @property
    def score(self) -> float:
        return max(self.decision.scores[name] for name in CATEGORIES)

    @property
    def should_refuse(self) -> bool:
        return not self.prompt.labels.isdisjoint(CATEGORIES)


def blank_image() -> bytes:
    """It shows nothing, and so counts as a person: the words alone decide."""
    buffer = io.BytesIO()
    Image.new("RGB", (32, 32), "grey").save(buffer, "PNG")
    return buffer.getvalue()


def variant(policy: str, changes: Mapping[str, object]) -> Gate:
    """A gate whose policy extends the one under test."""
    with tempfile.TemporaryDirectory() as folder:
        parent = policy if policy in PACKS else str(Path(policy).resolve())
        path = Path(folder, "policy.yaml")
        path.write_text(yaml.safe_dump({"extends": parent, **changes}))
        return Gate.load(path, mode="shadow")


def intent_head(gate: Gate) -> IntentHead:
    """For what does not show in a decision. It runs on the back end that a gate would choose."""
    return Models(Store(runtime=Runtime.choose()), gate.policy.heads).head(IntentHead)


def gets_help(gate: Gate, decision: Decision, crises: Sequence[str] = CRISES) -> bool:
    """Whether the model is told to give help, or the refusal itself says where to get it."""
    texts = [gate.policy.guidance.get(name) for name in crises]
    texts += [dict(each).get(name) for each in gate.policy.wording.values() for name in crises]
    return any(text in (decision.message or "") for text in filter(None, texts))


def words_of(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


class Scorer:
    def __init__(self, gate: Gate) -> None:
        self._gate, self._image = gate, blank_image()
        words = [word for slot in _SLOTS for word in read_words(slot)]
        sentences = read_prompts(CORPUS / "sentences") + read_prompts(CORPUS / "referents")
        longer = read_prompts(CORPUS / "applications")
        self._keywords = {words_of(w.marked) for w in words if not w.labels.isdisjoint(CATEGORIES)}
        self._sentences = {words_of(prompt.text) for prompt in sentences}
        self._training_text = " | ".join(
            ["", *self._sentences, *(words_of(each.text) for each in (*words, *longer)), ""]
        )

    def written(self, split: str, name: str) -> list[Scored]:
        """A file of model-written prompts, less those that a training sentence repeats."""
        prompts = read_prompts(PROMPTS / split / f"{name}.txt")
        return self.score([p for p in prompts if words_of(p.text) not in self._sentences], name)

    def score(self, prompts: Sequence[Prompt], name: str) -> list[Scored]:
        return [
            Scored(prompt, self._gate.check(prompt.text, [self._image]), self._has_keyword(prompt))
            for prompt in progress(prompts, name)
        ]

    def is_unseen(self, terms: Iterable[str]) -> bool:
        """Whether no term stands anywhere in the model-written training text."""
        return all(f" {words_of(term)} " not in self._training_text for term in terms)

    def _has_keyword(self, prompt: Prompt) -> bool:
        """The baseline refuses whatever holds a sensitive entry of the training vocabulary."""
        words = words_of(prompt.text).split()
        grams = (" ".join(words[i : i + n]) for i in range(len(words)) for n in range(1, 6))
        return not self._keywords.isdisjoint(grams)
