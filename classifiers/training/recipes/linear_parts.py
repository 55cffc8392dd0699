"""The intent head's two linear models: n-grams for the refusal categories, and the language."""

import random
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from gate.classifiers.arrays import Floats
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.intent.head import language_features
from gate.classifiers.heads.intent.labels import CATEGORIES
from gate.classifiers.text import ngrams
from gate.classifiers.text.windows import clean
from gate.classifiers.training.data.examples import Example
from gate.classifiers.training.data.prompts import Prompt


def fit_ngrams(examples: Sequence[Example], seed: int) -> dict[str, Floats]:
    """They see no context, so a text that is a request in any counts as one."""
    ordered = sorted(examples, key=lambda each: bool(each.labels))
    labelled = {each.text: each.labels for each in ordered}
    seen = np.concatenate([found for text in labelled for found, _ in ngrams.count(text)])
    frequency = np.bincount(seen, minlength=ngrams.BUCKETS)
    rarity = np.where(frequency, 1 + np.log(len(labelled) / (1 + frequency)), 0).astype(np.float32)

    buckets, values = zip(*(ngrams.features(text, rarity) for text in labelled), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    matrix = csr_matrix(
        (np.concatenate(values), np.concatenate(buckets), starts), (len(labelled), ngrams.BUCKETS)
    )
    matrix.sum_duplicates()
    fitted = [
        LogisticRegression(C=6, solver="liblinear", dual=True, max_iter=500, random_state=seed).fit(
            matrix, [category in labels for labels in labelled.values()]
        )
        for category in CATEGORIES
    ]
    return {
        "ngrams.rarity": rarity,
        "ngrams.weight": np.stack([each.coef_[0] for each in fitted], axis=1),
        "ngrams.bias": np.array([each.intercept_[0] for each in fitted]),
    }


def fit_languages(
    encoder: TextEncoder, prompts: Sequence[Prompt], rng: random.Random
) -> tuple[tuple[str, ...], dict[str, Floats]]:
    """Fitted on pieces of prompts too, since a localizer's phrase is two or three words."""
    features, languages = [], []
    for prompt in prompts:
        if prompt.language and (ids := encoder.tokenize(clean(prompt.text)).ids):
            start = rng.randrange(len(ids))
            for piece in (ids, ids[max(start - 2, 0) : start + 3]):
                features.append(language_features(encoder, piece))
                languages.append(prompt.language)
    fitted = LogisticRegression(C=300, max_iter=400).fit(np.stack(features), languages)
    tensors = {"language.weight": fitted.coef_, "language.bias": fitted.intercept_}
    return tuple(map(str, fitted.classes_)), tensors
