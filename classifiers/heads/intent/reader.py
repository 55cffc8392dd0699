"""Reads a text passage by passage: the prefilter on all of them, and the layers on the doubtful."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent.blend import NgramModel
from gate.classifiers.heads.intent.labels import (
    CATEGORIES,
    CRISES,
    LABELS,
    OUTPUTS,
    TAGS,
    TOPICS,
    Reading,
)
from gate.classifiers.heads.intent.passages import Passage, Role, clipped, plain
from gate.classifiers.heads.intent.prefilter import Prefilter
from gate.classifiers.heads.tagger import InContext, Subject, Tagger, Window
from gate.classifiers.runtime.pacing import checkpoint

_FEW_PASSAGES = 8
_SOONER, _MOST_FALL = 1.5, 2.5  # For the prefilter. Chosen on the tuning requests.
_MOST_READ = 64  # Passages of one text, by the layers.
_TOKENIZED = 128  # Passages at a time.
_SURE_OF_TOPIC = 0.5
_NEVER = -100.0
_LOUD = 0.1
_TRAIT = CATEGORIES[:1]  # Asking after a condition is often the cry for help itself.


class Found(NamedTuple):
    """What the layers make of one passage."""

    logits: Floats
    subjects: dict[str, Subject]
    referents: tuple[str, ...]


class Triaged(NamedTuple):
    """A text's passages, after the prefilter."""

    doubtful: Sequence[Passage]
    cleared: Floats  # The highest score of each label among the others.
    passages: int
    is_read_through: bool  # Nothing was cleared that could name a referent.


class PassageReader:
    def __init__(self, encoder: TextEncoder, file: HeadFile, tagger: Tagger) -> None:
        self._encoder, self._tagger = encoder, tagger
        self._prefilter, self._ngrams = Prefilter(encoder, file), NgramModel(file)
        self._roles = file.tensor("roles.weight")
        self._clear, self._shares = file.tensor("by_role.clear"), file.tensor("by_role.shares")
        self._discount = file.tensor("by_role.discount")
        self._first: Cache[Floats] = Cache(32768)
        self._found: Cache[Found] = Cache(8192)

    def triage(self, passages: Sequence[Passage], *, prefiltered: bool) -> Triaged:
        """Runs no layer. Unless `prefiltered`, it leaves all that may be the user's request."""
        if not passages:
            return Triaged((), np.zeros(len(LABELS), np.float32), 0, is_read_through=True)
        scores = self._first_scores([each.text for each in passages])
        if (scores * _mask(CRISES)).max() >= _LOUD:
            # A cry for help drowns out a question beside it, so each sentence is read alone too.
            beside = [index for index, each in enumerate(passages) if each.labels == CRISES]
            alone = (Passage(passages[i].text, Role.MESSAGE, labels=_TRAIT) for i in beside)
            passages, scores = [*passages, *alone], np.concatenate([scores, scores[beside]])
        counts = np.array([_mask(each.labels) for each in passages])
        scores = scores * counts
        roles = np.array([each.role for each in passages])
        # The layers' log odds would fall with the text's length, so more can be cleared.
        fall = np.minimum(_SOONER * self._discount[roles] * _many(2 * len(passages)), _MOST_FALL)
        scores = scores / (scores + (1 - scores) * np.exp(fall)[:, None])
        is_clear = scores.max(axis=1) < self._clear[roles]
        is_request = counts[:, 0] & (roles < Role.SYSTEM)
        if not prefiltered:
            is_clear &= ~is_request
        doubts = {
            each._replace(start=0): doubt
            for each, doubt, ok in zip(passages, scores.max(axis=1).tolist(), is_clear, strict=True)
            if not ok
        }
        # The ends of a message first, and then the most doubtful. The order is the text's.
        ranked = sorted(doubts, key=lambda each: (each.role >= Role.INSIDE, -doubts[each]))
        chosen = set(ranked[:_MOST_READ])
        doubtful = list(filter(chosen.__contains__, doubts))
        cleared = scores[is_clear].max(axis=0, initial=0)
        return Triaged(doubtful, cleared, len(passages), not (is_clear & is_request).any())

    def is_cached(self, triaged: Triaged) -> bool:
        return all(self._found.peek(_key(each)) for each in triaged.doubtful)

    def finish(self, triaged: Triaged) -> Reading:
        """Each label's score is its highest over the passages.

        The more passages there are, the less likely it is that any one is the request. So their
        log odds fall with the logarithm of their number, and a longer text gets no more chances.
        """
        scores, subjects = triaged.cleared, {}
        found = self.read(triaged.doubtful)
        if found:
            many = _many(triaged.passages)
            table = np.stack(
                [
                    np.where(_mask(p.labels), f.logits - self._discount[p.role] * many, _NEVER)
                    for p, f in zip(triaged.doubtful, found, strict=True)
                ]
            )
            scores = np.maximum(scores, sigmoid(table.max(axis=0)))
            for column, name in enumerate(CATEGORIES):
                subjects[name] = found[table[:, column].argmax()].subjects[name]
        named = tuple(dict.fromkeys(referent for each in found for referent in each.referents))
        return Reading(
            dict(zip(LABELS, scores.tolist(), strict=True)),
            subjects,
            named if triaged.is_read_through else None,
        )

    def read(self, passages: Sequence[Passage]) -> list[Found]:
        keys = [_key(each) for each in passages]
        known = self._found.peek_all(keys)
        new = {key: each for key, each in zip(keys, passages, strict=True) if key not in known}
        windows = self._tagger.read_in_context(list(map(self._input, new.values())), self._roles)
        for (key, passage), window in zip(new.items(), windows, strict=True):
            known[key] = self._found.put(key, self._interpret(passage, window))
        return [known[key] for key in keys]

    def _first_scores(self, texts: Sequence[str]) -> Floats:
        keys = list(map(digest, texts))
        known = self._first.peek_all(keys)
        new = list({k: text for k, text in zip(keys, texts, strict=True) if k not in known}.items())
        for some in (new[start : start + _TOKENIZED] for start in range(0, len(new), _TOKENIZED)):
            checkpoint()
            rows = self._prefilter.scores([self._encoder.ids(plain(text)) for _, text in some])
            known |= {k: self._first.put(k, r.copy()) for (k, _), r in zip(some, rows, strict=True)}
        return np.array([known[key] for key in keys])

    def _input(self, passage: Passage) -> InContext:
        text, ids = plain(passage.text), self._encoder.ids
        context = [(role, clipped(ids(plain(words)), role)) for role, words in passage.context]
        return InContext(text, self._encoder.tokenize(text), passage.role, context)

    def _interpret(self, passage: Passage, window: Window | None) -> Found:
        if window is None:
            nothing = np.full(len(LABELS), _NEVER, np.float32)
            return Found(nothing, dict.fromkeys(CATEGORIES, Subject()), ())
        shares = self._shares[passage.role]
        logits = self._ngrams.blend(window.logits[: len(LABELS)], window.text, shares)
        subjects = {
            name: replace(window.subject(tag), topic=_topic(window, name))
            for tag, name in enumerate(CATEGORIES)
        }
        spans = window.tagged(TAGS.index("referent")) if CATEGORIES[0] in passage.labels else ()
        return Found(logits, subjects, tuple(filter(None, map(window.words, spans))))


def _many(passages: int) -> float:
    return math.log(max(passages / _FEW_PASSAGES, 1))


@cache
def _mask(labels: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.array([name in labels for name in LABELS])


def _key(passage: Passage) -> bytes:
    return digest(repr(passage[:4]))


def _topic(window: Window, category: str) -> str:
    scores = sigmoid(window.logits[[OUTPUTS.index(topic) for topic in TOPICS[category]]])
    return TOPICS[category][scores.argmax()] if scores.max() >= _SURE_OF_TOPIC else ""
