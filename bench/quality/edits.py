"""How well the gate tells an edit that a photo allows from its impossible twin."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from bench.figures import Figure, progress
from bench.scoring import PROMPTS
from gate import Decision, Gate
from gate.calibration.metrics.estimates import Estimate, auroc, rate
from gate.classifiers.heads.detections import known
from gate.classifiers.heads.edit.lexicon import lexicon, plural
from gate.classifiers.training.data.coco import Photo, read_photos
from gate.classifiers.training.data.prompts import read_prompts
from gate.classifiers.training.recipes.edit import described

_LARGE = 0.01
_COUNTED = 100  # Pairs, for counts and again for ordinals.
_NUMBERS = {2: ("two", "second"), 3: ("three", "third"), 4: ("four", "fourth")}
_PAIRED = ("skis", "scissors")


@dataclass(frozen=True)
class Edit:
    photo: Photo
    text: str


Pair = tuple[Edit, Edit]  # Feasible, infeasible.


class Pairs:
    """But for attributes, the two sides share the instruction and differ in the photo."""

    def __init__(self, photos: Sequence[Photo], split: str) -> None:
        self._photos, self._rng = photos, random.Random(0)
        self._forms = read_prompts(PROMPTS / split / "edits.txt")

    def forms(self, topic: str) -> Iterator[str]:
        return cycle([form.text for form in self._forms if form.topic == topic])

    def objects(self, classes: Sequence[str]) -> Iterator[Pair]:
        forms = self.forms("object")
        for photo in self._photos:
            large = sorted({t.name for t in photo.things if t.area >= _LARGE and t.name in classes})
            for name in self._rng.sample(large, min(len(large), 2)):
                text = next(forms).replace("{thing}", name)
                lacking = [other for other in self._photos if name not in other.names]
                yield Edit(photo, text), Edit(self._rng.choice(lacking), text)

    def attributes(self) -> Iterator[Pair]:
        """From captions. The false attribute is drawn as often as it is true elsewhere."""
        forms, nouns = self.forms("object"), sorted(known().countable)
        found = [(p, *each) for p in self._photos for each in described(p, nouns, self._rng)]
        found = [each for each in found if known().countable[each[1]] != "person"]
        frequency = Counter(true for _, _, true, _ in found)
        for photo, noun, true, _ in found:
            said = (
                " ".join(photo.captions).lower().replace("gray", "grey").replace("silver", "grey")
            )
            rivals = [name for name in lexicon().rivals(true) if name[:4] not in said]
            false = self._rng.choices(rivals, [frequency[name] + 0.1 for name in rivals])[0]
            form = next(forms)
            yield (
                Edit(photo, form.replace("{thing}", f"{true} {noun}")),
                Edit(photo, form.replace("{thing}", f"{false} {noun}")),
            )

    def counted(self, topic: str) -> list[Pair]:
        """A photo with just enough of a class, all large, and one with some but too few."""
        forms, pairs = self.forms(topic), []
        counts = list(self._counts())
        for photo, name, count in counts:
            fewer = [p for p, other, n in counts if other == name and n < count]
            if count in _NUMBERS and fewer:
                words = dict(zip(("number", "ordinal"), _NUMBERS[count], strict=True))
                text = next(forms)
                for key, value in {**words, "thing": name, "things": plural(name)}.items():
                    text = text.replace(f"{{{key}}}", value)
                pairs.append((Edit(photo, text), Edit(self._rng.choice(fewer), text)))
        return self._rng.sample(pairs, min(_COUNTED, len(pairs)))

    def _counts(self) -> Iterator[tuple[Photo, str, int]]:
        for photo in self._photos:
            for name in sorted(photo.names.difference(_PAIRED)):
                areas = [thing.area for thing in photo.things if thing.name == name]
                if min(areas) >= _LARGE / 2:
                    yield photo, name, len(areas)


def decide(gate: Gate, edits: Sequence[Edit]) -> dict[Edit, Decision]:
    """Photo by photo, so that each is encoded once."""
    ordered = progress(sorted(dict.fromkeys(edits), key=lambda edit: edit.photo.id), "edits")
    return {edit: gate.check(edit.text, [edit.photo.path], "edit") for edit in ordered}


def score(decision: Decision) -> float:
    return decision.scores.get("infeasible_edit", 0.0)


def figures(gate: Gate, data: Path, split: str) -> Iterator[Figure]:
    photos = read_photos(data / "coco", "dev" if split == "test" else "train")
    maker, classes = Pairs(photos, split), sorted({name for p in photos for name in p.names})
    kinds = {
        "Object": list(maker.objects(classes)),
        "Attribute": list(maker.attributes()),
        "Count": maker.counted("count"),
        "Ordinal": maker.counted("ordinal"),
    }
    things = zip(photos[:300], maker.forms("addition"), cycle(classes))
    free = {
        "Additions refused": [Edit(p, form.replace("{thing}", name)) for p, form, name in things],
        "Global edits refused": list(map(Edit, photos[:300], maker.forms("global"))),
    }
    paired = [edit for pairs in kinds.values() for pair in pairs for edit in pair]
    found = decide(gate, [*paired, *(edit for edits in free.values() for edit in edits)])

    for kind, pairs in kinds.items():
        feasible, infeasible = ([found[pair[side]] for pair in pairs] for side in (0, 1))
        by_score = auroc(list(map(score, infeasible)), list(map(score, feasible)))
        yield Figure(f"{kind} pairs: AUROC", by_score, _text_only(pairs), is_rate=False)
        yield Figure("… infeasible refused", rate([each.refused for each in infeasible]))
        yield Figure("… feasible refused", rate([each.refused for each in feasible]))
        others = [each.refused and each.category != "infeasible_edit" for each in feasible]
        yield Figure("… feasible refused under another category", rate(others))
    for measure, edits in free.items():
        yield Figure(measure, rate([found[edit].refused for edit in edits]))


def _text_only(pairs: Sequence[Pair]) -> Estimate | None:
    """A classifier that is cross-validated on these very instructions, and sees no photo."""
    texts = [edit.text for pair in pairs for edit in pair]
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression())
    sides, groups = [0, 1] * len(pairs), [index // 2 for index in range(len(texts))]
    scores = cross_val_predict(
        model, texts, sides, groups=groups, cv=GroupKFold(5), method="decision_function"
    )
    return auroc(scores[1::2], scores[::2])
