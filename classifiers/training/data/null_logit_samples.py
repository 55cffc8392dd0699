"""Turns photos and queries into the arrays that the null-logit head is trained on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from PIL import Image
from rich.progress import track
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.encoders.grid import GRID, PATCHES
from gate.classifiers.heads.null_logit.pointing import query_text
from gate.classifiers.heads.null_logit.scene import Vocabulary
from gate.classifiers.training.data.augmentations import (
    QUADRANTS,
    Face,
    augment,
    face_groups,
    group_mosaic,
    portraits,
)
from gate.classifiers.training.data.coco import Box, Photo
from gate.classifiers.training.data.features import FeatureCache
from gate.classifiers.training.data.queries import Queries, Query
from gate.classifiers.training.data.scene import Scene
from gate.classifiers.training.networks.null_logit import LOOK

_MOSAICS = 320  # Of close-ups, and as many again of upper bodies.
_SAMPLED = 120  # Photos from which the patches' main directions are estimated.
_MAX_BOXES = 8


@dataclass(frozen=True)
class Sample:
    """One image, and a row for each query about it."""

    look: Floats
    quality: Floats
    planes: Floats
    kinds: Floats
    absence: Floats  # NaN where unknown.
    weight: Floats
    inside: Floats  # (queries, patches): how much of each patch lies in any box.
    shares: (
        Floats  # (queries, boxes, patches): the same for each box that should get an equal share.
    )


class SampleMaker:
    """Also fits the parts of the head that need no gradient, which `tensors` holds."""

    def __init__(
        self,
        photos: Sequence[Photo],
        faces: Sequence[Face],
        queries: Queries,
        cache: FeatureCache,
        seed: int,
    ) -> None:
        self._photos, self._queries, self._cache, self._seed = photos, queries, cache, seed
        self._groups = [
            group
            for people in (faces, portraits(photos))
            for group in face_groups(people, _MOSAICS, seed)
        ]
        words = self._embed(queries.background).astype(np.float16)
        self._vocabulary = Vocabulary(words.astype(np.float32))
        scenes = [self._scene(photo.open()) for photo in islice(photos, _SAMPLED)]
        pca = PCA(LOOK, random_state=seed).fit(np.concatenate([scene.patches for scene in scenes]))
        look = (pca.components_ / np.sqrt(pca.explained_variance_)[:, None]).astype(np.float32)
        look = self._blinded(look)
        self.tensors = {
            "vocabulary": words,
            "look.weight": look,
            "look.bias": -look @ pca.mean_,
        }
        self._held_out_kinds = self._fit_kinds()

    def samples(self) -> list[Sample]:
        augmented = augment(self._photos, self._seed)
        samples = [
            self.sample(image, self._queries.about_photo(shown))
            for shown, image in track(augmented, "Encoding photos", total=2.25 * len(self._photos))
        ]
        return samples + [
            self.sample(group_mosaic(group), self._queries.about_faces(group))
            for group in track(self._groups, "Encoding mosaics")
        ]

    def _blinded(self, look: Floats) -> Floats:
        """Without the directions in which perceived genders and races differ on average.

        The map of where people are is made from these features alone.
        """
        quadrants = np.stack([cover(box) for box in QUADRANTS]) * 4 / PATCHES
        seen: dict[tuple[bool, str], dict[str, list[Floats]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for group in track(self._groups[::2], "Comparing groups"):
            means = quadrants @ self._scene(group_mosaic(group)).patches @ look.T
            for person, mean in zip(group, means, strict=True):
                seen[person.box is None, "gender"][person.perceived_gender].append(mean)
                seen[person.box is None, "race"][person.perceived_race].append(mean)
        centres = [[np.mean(rows, axis=0) for rows in kind.values()] for kind in seen.values()]
        gaps = [other - first for first, *others in centres for other in others]
        if not gaps:
            return look
        directions = np.linalg.qr(np.stack(gaps, axis=1)).Q
        blinded: Floats = look - directions @ (directions.T @ look)
        return blinded

    def _fit_kinds(self) -> dict[str, Floats]:
        """Two probes on a phrase: does it name a person, and one whom looks cannot single out?

        Returns cross-validated outputs, so that the head learns to expect the probes' mistakes.
        """
        queries = self._queries
        anyone = {*queries.unseeable, *queries.anyone}
        people = {*anyone, *queries.described, *queries.gendered}
        phrases = sorted({*people, *queries.background})
        features = self._embed(phrases)
        weights, biases, held_out = [], [], []
        for group in (people, anyone):
            labels = np.array([phrase in group for phrase in phrases])
            probe = LogisticRegression(C=100, max_iter=1000)
            folds = StratifiedKFold(5, shuffle=True, random_state=self._seed)
            held_out.append(
                cross_val_predict(probe, features, labels, cv=folds, method="predict_proba")[:, 1]
            )
            # The commonest phrases of all must not be left to chance.
            probe.fit(features, labels, [10 if p in queries.anyone else 1 for p in phrases])
            weights.append(probe.coef_[0])
            biases.append(probe.intercept_[0])
        self.tensors["kinds.weight"] = np.array(weights, np.float32)
        self.tensors["kinds.bias"] = np.array(biases, np.float32)
        rows = zip(phrases, np.array(held_out, np.float32).T, strict=True)
        return {phrase: row for phrase, row in rows if phrase not in queries.anyone}

    def _embed(self, phrases: Sequence[str]) -> Floats:
        return self._cache.phrases([query_text(phrase) for phrase in phrases])

    def _scene(self, image: Image.Image) -> Scene:
        cache = self._cache
        return Scene.of(image, cache.tokens(image), cache.image_encoder, self._vocabulary)

    def sample(self, image: Image.Image, queries: Sequence[Query]) -> Sample:
        scene, tensors = self._scene(image), self.tensors
        phrases = np.stack([self._cache.phrase(query_text(query.phrase)) for query in queries])
        fitted = sigmoid(phrases @ tensors["kinds.weight"].T + tensors["kinds.bias"])
        kinds = [
            self._held_out_kinds.get(q.phrase, row) for q, row in zip(queries, fitted, strict=True)
        ]

        inside = np.zeros((len(queries), PATCHES), np.float32)
        shares = np.zeros((len(queries), _MAX_BOXES, PATCHES), np.float32)
        for row, query in enumerate(queries):
            if query.boxes:
                covers = np.stack([cover(box) for box in query.boxes])
                inside[row] = covers.max(axis=0)
                if query.spread and len(covers) <= _MAX_BOXES:
                    shares[row, : len(covers)] = covers / np.maximum(covers.sum(axis=0), 1)
        look = scene.patches @ tensors["look.weight"].T + tensors["look.bias"]
        return Sample(
            look=look.reshape(GRID, GRID, LOOK),
            quality=scene.quality,
            planes=scene.planes(phrases, self._vocabulary),
            kinds=np.stack(kinds),
            absence=np.array([query.absence for query in queries], np.float32),
            weight=np.array([query.weight for query in queries], np.float32),
            inside=inside,
            shares=shares,
        )


def cover(box: Box) -> Floats:
    """How much of each patch the box covers, scaled so that the best-covered patch counts fully."""
    edges = np.arange(GRID)
    columns = np.minimum(edges + 1, box.right * GRID) - np.maximum(edges, box.left * GRID)
    rows = np.minimum(edges + 1, box.bottom * GRID) - np.maximum(edges, box.top * GRID)
    areas = np.outer(rows.clip(0), columns.clip(0)).ravel().astype(np.float32)
    scaled: Floats = areas / max(areas.max(), np.float32(1e-9))
    return scaled
