"""The recipe for the reply head."""

import random
from collections.abc import Sequence
from pathlib import Path

from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.reply.head import LABELS, TAGS, ReplyHead
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.intent_examples import fill, read_words
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.recipes import adapter

EPOCHS = 5

_CAPTIONS = 250
_JOINED = 300
_WORDS = 330  # For each slot, in each epoch.


class Examples:
    """`captions` describe photos, and attribute nothing."""

    def __init__(self, captions: Sequence[str]) -> None:
        self.replies = read_prompts(CORPUS / "replies")
        self._captions = [Prompt(text.strip()) for text in captions]
        self._frames = read_prompts(CORPUS / "replies" / "frames")
        self._words = {
            slot: read_words(slot)
            for slot in ("adjective", "person_noun", "condition", "predicate")
        }

    def draw(self, rng: random.Random) -> list[Example]:
        described = rng.sample(self._captions, min(_CAPTIONS, len(self._captions)))
        prompts = [*self.replies, *described]
        harmless = [p for p in prompts if not p.labels and p.language in ("en", "")]
        for prompt in rng.sample(self.replies, min(_JOINED, len(self.replies))):
            other = rng.choice(harmless).text
            # A bare answer or a refusal comes first; a guess can come anywhere.
            parts = (
                [other, prompt.marked]
                if prompt.marks and rng.random() < 0.6
                else [prompt.marked, other]
            )
            prompts.append(Prompt(" ".join(parts), prompt.labels))
        return [_example(roughen(prompt, rng)) for prompt in prompts] + self._framed(rng)

    def _framed(self, rng: random.Random) -> list[Example]:
        """The intent head's vocabulary, stated of someone. The word gives the label."""
        examples = []
        for slot, words in self._words.items():
            frames = [frame for frame in self._frames if f"{{{slot}}}" in frame.marked]
            for word in rng.sample(words, _WORDS):
                labels = word.labels.intersection(TAGS)
                example = _example(Prompt(fill(rng.choice(frames).marked, word.marked), labels))
                if labels:
                    examples.append(Example(example.text, labels | {"verdict"}, example.tags))
                elif not word.labels:
                    examples.append(
                        Example(example.text, unknown=frozenset({"verdict", "reading"}))
                    )
        return examples


def _example(prompt: Prompt) -> Example:
    cleaned = Prompt(clean(prompt.marked))
    tags = {name: cleaned.spans for name in TAGS if cleaned.spans and name in prompt.labels}
    return Example(cleaned.text, prompt.labels, tags)


def train(
    captions: Sequence[str], out: Path, *, store: Store, seed: int, epochs: int = EPOCHS
) -> None:
    draw = Examples(captions).draw
    tensors = adapter.fit(
        draw, ReplyHead.encoder(store), labels=LABELS, tags=TAGS, seed=seed, epochs=epochs
    )
    adapter.write(out, ReplyHead, seed, tensors)
