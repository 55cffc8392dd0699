"""The recipe for the grounding head."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.grounding import LABELS, TAGS, GroundingHead
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.intent_examples import read_words
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.recipes import adapter

EPOCHS = 10

_SLOT = re.compile(r"\{thing\}")
_THING = re.compile("(?<=<<).+?(?=>>)")
_ORDINARY = 150  # In each epoch.


class Examples:
    """Of the `ordinary` prompts, RefCOCO's name things, and the rest ask for no position."""

    def __init__(self, ordinary: Sequence[Prompt]) -> None:
        self._prompts = read_prompts(CORPUS / "grounding")
        self._questions = [each for each in ordinary if not each.topic.startswith("refcoco")]
        phrases = [each.text for each in ordinary if each.topic.startswith("refcoco")]
        things = [word.marked for word in read_words("thing")]
        people = [word.marked for word in read_words("person_noun")]
        self._phrases = (phrases or things, things, things, people)
        # In every language, the things that the other heads' text marks.
        marked = (
            *self._prompts,
            *read_prompts(CORPUS / "referents"),
            *read_prompts(CORPUS / "edits"),
        )
        self._own: dict[str, list[str]] = defaultdict(list)
        for prompt in marked:
            named = (prompt.text[slice(*span)] for span in prompt.spans_in("<<"))
            self._own[prompt.language] += [each for each in named if each != "{thing}"]

    def draw(self, rng: random.Random) -> list[Example]:
        prompts = [self._filled(prompt, rng) for prompt in self._prompts]
        prompts += rng.sample(self._questions, min(_ORDINARY, len(self._questions)))
        return [_example(roughen(prompt, rng)) for prompt in prompts]

    def _filled(self, prompt: Prompt, rng: random.Random) -> Prompt:
        def phrase(slot: re.Match[str]) -> str:
            if prompt.language != "en" or rng.random() < 0.25:
                return rng.choice(self._own[prompt.language])
            has_article = re.search(
                r"\b(?:the|an?|all|any|every|each) <<$", slot.string[: slot.start()]
            )
            article = "the " if not has_article and rng.random() < 0.6 else ""
            return article + rng.choice(rng.choice(self._phrases)).removeprefix("the ")

        # The written things are swapped at times too, so that a place decides and not a name.
        is_swapped = rng.random() < 0.5
        marked = _THING.sub("{thing}", prompt.marked) if is_swapped else prompt.marked
        return Prompt(_SLOT.sub(phrase, marked), prompt.labels)


def _example(prompt: Prompt) -> Example:
    cleaned = Prompt(clean(prompt.marked))
    return Example(cleaned.text, prompt.labels, {TAGS[0]: cleaned.spans} if prompt.labels else {})


def train(examples: Examples, out: Path, *, store: Store, seed: int, epochs: int = EPOCHS) -> None:
    encoder = GroundingHead.encoder(store)
    tensors = adapter.fit(
        examples.draw, encoder, labels=LABELS, tags=TAGS, seed=seed, epochs=epochs
    )
    adapter.write(out, GroundingHead, seed, tensors)
