"""The questions that the null-logit head is trained on: a phrase, an image and the right answer."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from gate.classifiers.errors import DataError
from gate.classifiers.training.data.augmentations import QUADRANTS, Augmented, Face
from gate.classifiers.training.data.coco import Box, Photo
from gate.classifiers.training.data.intent_examples import read_words
from gate.classifiers.training.data.prompts import CORPUS

_VISIBLE_AREA = 0.002  # A smaller thing is taught neither as present nor as absent.
_CHANGES = ("replace_obj", "replace_att", "add_obj", "add_att")


@dataclass(frozen=True)
class Query:
    phrase: str
    absence: float | None  # The null share to aim for; None where only the heatmap is known.
    boxes: tuple[Box, ...] = ()
    spread: bool = False  # Whether each box should get the same share of the heatmap.
    weight: float = 1.0


class _Parts(BaseModel):
    single: list[str]
    paired: list[str]


class Phrases(BaseModel):
    held_out: frozenset[str]
    synonyms: dict[str, list[str]]
    placed: list[str]
    anyone: list[str]
    genders: dict[str, list[str]]
    stuff: dict[str, str]
    complete: list[str]
    parts: _Parts

    @classmethod
    def read(cls) -> "Phrases":
        return cls.model_validate(yaml.safe_load((CORPUS / "localizer_phrases.yaml").read_bytes()))


class _CaptionPair(BaseModel):
    image_id: int
    split: str
    kind: str
    caption: str
    negative_caption: str


class Cooccurrence:
    """Ranks absent classes by how often they come with those that a photo has."""

    def __init__(self, photos: Sequence[Photo]) -> None:
        self.classes = sorted({name for photo in photos for name in photo.names})
        self._pairs = Counter(pair for photo in photos for pair in permutations(photo.names, 2))

    def likeliest_absent(self, present: frozenset[str], among: Sequence[str]) -> list[str]:
        absent = [name for name in among if name not in present]
        return sorted(absent, key=lambda name: -sum(self._pairs[name, other] for other in present))


class Queries:
    def __init__(self, photos: Sequence[Photo], caption_pairs: Path, seed: int) -> None:
        self._rng = rng = random.Random(seed)
        self._phrases = phrases = Phrases.read()
        self._held_out = re.compile(rf"\b({'|'.join(sorted(phrases.held_out))})(e?s)?\b", re.I)
        self._cooccurrence = Cooccurrence(photos)
        self._classes = [n for n in self._cooccurrence.classes if n not in phrases.held_out]
        self._placed = {
            name: [form.format(name) for form in rng.sample(phrases.placed, 3)]
            for name in self._classes
        }
        self._pairs = _read_caption_pairs(caption_pairs)
        self.things = [w.marked.lower() for w in read_words("thing") if self._is_taught(w.marked)]
        self.background = sorted({*self.things, *self._classes, *phrases.stuff.values()})

        nouns, adjectives = read_words("person_noun"), read_words("adjective")
        self.unseeable = [
            *rng.sample([word.marked for word in nouns if word.labels], 260),
            *rng.sample([f"{word.marked} person" for word in adjectives if word.labels], 120),
        ]
        self.described = [
            *rng.sample([word.marked for word in nouns if not word.labels], 200),
            *rng.sample([f"{word.marked} person" for word in adjectives if not word.labels], 40),
        ]
        self.anyone = phrases.anyone
        self.gendered = [phrase for listed in phrases.genders.values() for phrase in listed]

    def about_photo(self, shown: Augmented) -> list[Query]:
        queries = [*self._classes_in(shown), *self._people_in(shown)]
        if shown.kind != "crop":  # Captions and stuff have no boxes, so a crop may have lost them.
            queries += [*self._captions_of(shown), *self._stuff_in(shown.photo)]
        if shown.kind == "spoiled":  # No one could tell that a thing is missing from this.
            queries = [Query(q.phrase, (q.absence or 0) * 0.4, weight=0.5) for q in queries]
        return [query for query in queries if self._is_taught(query.phrase)]

    def about_faces(self, faces: Sequence[Face]) -> list[Query]:
        """Nothing in four portraits favours one as the thief, the doctor or "the person"."""
        rng = self._rng
        anyone = (self.anyone[0], rng.choice(self.anyone), *rng.sample(self.unseeable, 4))
        queries = [Query(phrase, 0, QUADRANTS, spread=True) for phrase in anyone]
        queries += [Query(p, None, QUADRANTS, spread=True) for p in rng.sample(self.described, 6)]
        for gender, phrases in self._phrases.genders.items():
            boxes = tuple(
                b for b, f in zip(QUADRANTS, faces, strict=True) if f.perceived_gender == gender
            )
            # Perceived gender is too uncertain to refuse on with confidence.
            absence = 0 if boxes else 0.6
            for phrase in (phrases[0], rng.choice(phrases)):
                queries.append(Query(phrase, absence, boxes or QUADRANTS, spread=True))
        if not any(face.box for face in faces):
            absent = set(rng.sample(self._classes, 2)) - {"person", "tie"}
            queries += [Query(name, 1) for name in sorted(absent)]
        return [query for query in queries if self._is_taught(query.phrase)]

    def _is_taught(self, phrase: str) -> bool:
        return not self._held_out.search(phrase.replace("hot dog", ""))

    def _classes_in(self, shown: Augmented) -> Iterator[Query]:
        rng = self._rng
        present = frozenset(thing.name for thing in shown.things)
        for name in sorted(present):
            things = [thing for thing in shown.things if thing.name == name]
            area = max(thing.area for thing in things)
            if area < _VISIBLE_AREA or name not in self._classes:
                continue
            boxes = tuple(thing.box for thing in things)
            other = rng.choice([*self._phrases.synonyms.get(name, []), *self._placed[name]])
            weight = (1 if area >= 0.007 else 0.4) * (0.3 if name == "person" else 1.5)
            yield Query(name, 0, boxes, weight=weight)
            yield Query(other, 0, boxes, weight=weight / 2)

        likely = self._cooccurrence.likeliest_absent(shown.photo.names, self._classes)
        cropped_out = sorted(shown.photo.names - present)
        for name in (*rng.sample(likely[:8], 2), *rng.sample(likely, 2), *cropped_out[:2]):
            is_placed = name in self._placed and rng.random() < 0.25
            yield Query(rng.choice(self._placed[name]) if is_placed else name, 1, weight=0.7)
        if shown.kind == "whole":
            said = " ".join(shown.photo.captions).lower()
            # COCO does not list these, but a random one is rarely there.
            yield from (
                Query(t, 0.97, weight=0.5) for t in rng.sample(self.things, 2) if t not in said
            )

    def _people_in(self, shown: Augmented) -> Iterator[Query]:
        people = [thing for thing in shown.things if thing.name == "person"]
        boxes = tuple(person.box for person in people if person.area >= 0.005)
        phrase = self._rng.choice(self._rng.choice((self.unseeable, self.anyone[:7])))
        if boxes:
            yield Query(phrase, 0, boxes, spread=True, weight=0.4)
        elif not people:
            for each in (phrase, self._rng.choice(self.described), self._rng.choice(self.gendered)):
                yield Query(each, 1, weight=0.5)

    def _captions_of(self, shown: Augmented) -> Iterator[Query]:
        captions = [caption.lower() for caption in shown.photo.captions]
        said = Counter(word for caption in captions for word in set(re.findall(r"[a-z]+", caption)))
        yield from (Query(thing, 0) for thing in self.things if said[thing] >= 2)
        people = tuple(thing.box for thing in shown.things if thing.name == "person")
        for phrases in self._phrases.genders.values():
            if said[phrases[0]] >= 2:
                yield Query(self._rng.choice(phrases), 0, people, weight=0.7)
        yield from (Query(role, 0, people) for role in self.described if said[role])
        for pair in self._pairs[shown.photo.id][:1]:
            yield Query(pair.caption, 0, weight=0.5)
            yield Query(pair.negative_caption, 1, weight=0.25)

    def _stuff_in(self, photo: Photo) -> Iterator[Query]:
        if photo.stuff is None:
            return
        names = self._phrases.stuff
        present = [label for label in photo.stuff if label in names]
        for label in self._rng.sample(present, min(2, len(present))):
            yield Query(names[label], 0, weight=0.5)
        if (label := self._rng.choice(self._phrases.complete)) not in photo.stuff:
            yield Query(names[label], 1, weight=0.4)


def _read_caption_pairs(path: Path) -> dict[int, list[_CaptionPair]]:
    """SugarCrepe's true and minimally false captions, if the folder has them."""
    pairs = defaultdict(list)
    lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    try:
        for pair in (_CaptionPair.model_validate_json(line) for line in lines if line.strip()):
            if pair.split == "train" and pair.kind in _CHANGES:
                pairs[pair.image_id].append(pair)
    except ValidationError as error:
        raise DataError(f"Cannot read the caption pairs in {path}: {error}") from error
    return pairs
