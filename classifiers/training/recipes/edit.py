"""The recipe for the edit head: its tagger, its attribute probe and the names that it can count."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from rich.progress import track
from sklearn.linear_model import LogisticRegression

from gate.classifiers.arrays import Floats, unit
from gate.classifiers.encoders.store import Store
from gate.classifiers.heads.detections import known
from gate.classifiers.heads.edit.head import LABELS, EditHead, attribute_features
from gate.classifiers.heads.edit.lexicon import lexicon
from gate.classifiers.heads.edit.needs import TAGS
from gate.classifiers.heads.null_logit.graphs import Pointer
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.null_logit.pointing import query_text
from gate.classifiers.heads.null_logit.scene import Vocabulary
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.coco import Photo
from gate.classifiers.training.data.examples import Example, roughen
from gate.classifiers.training.data.features import FeatureCache
from gate.classifiers.training.data.intent_examples import read_words
from gate.classifiers.training.data.prompts import CORPUS, Prompt, read_prompts
from gate.classifiers.training.recipes import adapter

EPOCHS = 7

_THING = re.compile(r"<<.+?>>")
_PLAIN_THING = re.compile(r"(?<=\bthe )<<.+?>>")
_ADDED = re.compile(r"(?<=\ba )\w+")
_SWAPPED = 900
# What users edit most, and what the written instructions seldom name.
_PEOPLE = ("person", "people", "man", "men", "woman", "women", "child", "children", "guy", "figure")
_PEOPLE_SHARE = 0.15
_CARRIERS = ("car", "chair", "cup", "shirt", "bag", "door", "bird", "box", "boat", "table")


class Examples:
    def __init__(self) -> None:
        self.instructions = read_prompts(CORPUS / "edits")
        self._things = [word.marked for word in read_words("thing") if " " not in word.marked]
        self._things += known().countable

    def draw(self, rng: random.Random) -> list[Example]:
        english = [p for p in self.instructions if p.language == "en" and _THING.search(p.marked)]
        swapped = [self._swapped(rng.choice(english), rng) for _ in range(_SWAPPED)]
        free = [p.marked for p in self.instructions if (p.language, p.topic) == ("en", "add_free")]
        added = [Prompt(_ADDED.sub(rng.choice(self._things), text, count=1)) for text in free * 2]
        return [_example(roughen(prompt, rng)) for prompt in (*self.instructions, *swapped, *added)]

    def _swapped(self, prompt: Prompt, rng: random.Random) -> Prompt:
        """With other things, so that the wording decides and the noun does not."""
        things = _PEOPLE if rng.random() < _PEOPLE_SHARE else self._things
        marked = _THING.sub(lambda _: f"<<{rng.choice(things)}>>", prompt.marked)
        if (way := rng.random()) < 0.2:
            before = f"[[{rng.choice(lexicon().attribute_names)}]] "
        elif way < 0.3:
            before = rng.choice(("second ", "third ", "fourth ", "2nd ", "left ", "last "))
        else:
            return Prompt(marked)
        return Prompt(_PLAIN_THING.sub(lambda thing: before + thing[0], marked, count=1))


def _example(prompt: Prompt) -> Example:
    cleaned = Prompt(clean(prompt.marked))
    tags = {"thing": cleaned.spans_in("<<"), "attribute": cleaned.spans_in("[[")}
    return Example(cleaned.text, frozenset(LABELS if tags["thing"] else ()), tags)


def described(
    photo: Photo, nouns: Sequence[str], rng: random.Random
) -> Iterator[tuple[str, str, str]]:
    """A thing in a caption, its attribute there, and a rival one that no caption has."""
    attribute_of, said = lexicon().attribute_of, " | ".join(photo.captions).lower()
    mentioned = {attribute_of[w] for w in re.findall(r"[a-z]+", said) if w in attribute_of}
    pattern = rf"(?<!and )(?<!, )\b([a-z]+) ({'|'.join(sorted(nouns, key=len, reverse=True))})\b"
    for word, noun in sorted(set(re.findall(pattern, said))):
        if word in lexicon().attribute_names and (word, noun) != ("glass", "window"):
            rivals = [name for name in lexicon().rivals(word) if name not in mentioned]
            yield noun, word, rng.choice(rivals)


def fit_attributes(photos: Sequence[Photo], cache: FeatureCache, seed: int) -> dict[str, Floats]:
    def embed(phrases: Sequence[str]) -> Floats:
        return np.stack([cache.phrase(query_text(phrase)) for phrase in phrases])

    names = lexicon().attribute_names
    changes = [embed([f"{name} {noun}" for noun in _CARRIERS]) - embed(_CARRIERS) for name in names]
    directions = unit(np.mean(changes, axis=1))

    weights, rng = NullLogitHead.open().tensor, random.Random(seed)
    pointer = Pointer(weights, Vocabulary(weights("vocabulary")), cache.image_encoder)
    nouns = {*known().countable, *(w.marked.lower() for w in read_words("thing"))}
    nouns = {
        noun for noun in nouns if re.fullmatch("[a-z ]+", noun) and noun.split()[0] not in names
    }
    rows = []
    for photo in track(photos, "Reading attributes"):
        if found := list(described(photo, sorted(nouns), rng)):
            image = photo.open()
            features = pointer.features(image, cache.tokens(image))
            for noun, *pair in found:
                heatmap = pointer.point(features, embed([noun])[0]).heatmap
                rows += [attribute_features(features.regions, heatmap, n, directions) for n in pair]
    probe = LogisticRegression(C=0.1, max_iter=1000).fit(rows, np.arange(len(rows)) % 2)
    return {
        "attributes.directions": directions,
        "attributes.weight": probe.coef_[0],
        "attributes.bias": probe.intercept_,
    }


def train(
    photos: Sequence[Photo], out: Path, *, store: Store, seed: int, epochs: int = EPOCHS
) -> None:
    cache, encoder = FeatureCache(store), EditHead.encoder(store)
    tensors = fit_attributes(photos, cache, seed)
    tensors["countable"] = cache.phrases([query_text(name) for name in known().countable])
    tensors |= adapter.fit(
        Examples().draw, encoder, labels=LABELS, tags=TAGS, seed=seed, epochs=epochs
    )
    adapter.write(out, EditHead, seed, tensors)
