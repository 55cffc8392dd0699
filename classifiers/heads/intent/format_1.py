"""Reads as an intent head of format 1 was trained to: in windows, with no role and no context."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from gate.classifiers.arrays import Floats, sigmoid
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.vocabulary import Tokens
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.intent import labels
from gate.classifiers.heads.intent.blend import NgramModel
from gate.classifiers.heads.intent.labels import CATEGORIES, TAGS, Reading
from gate.classifiers.heads.intent.prefilter import PREFIX, Prefilter
from gate.classifiers.heads.tagger import Tagger
from gate.classifiers.text.windows import Span, clean, single_questions, windows

PREPROCESSING = 2

_LABELS = labels.LABELS[:6]
_CLEAR = 0.005
_SHARES = np.array([0.7, 0.4], np.float32)


@dataclass(frozen=True)
class _Triaged:
    text: str
    tokens: Tokens
    cleared: Floats | None  # The highest scores among the windows that the prefilter cleared.
    doubtful: Sequence[Span]  # The other windows.


class WindowReader:
    def __init__(self, encoder: TextEncoder, file: HeadFile, tagger: Tagger) -> None:
        self._encoder, self._tagger, self._ngrams = encoder, tagger, NgramModel(file)
        has_prefilter = any(name.startswith(PREFIX) for name in file.tensors)
        self._prefilter = Prefilter(encoder, file) if has_prefilter else None

    def is_cleared(self, text: str) -> bool:
        return not any(each.doubtful for each in self._triage(text, prefiltered=True))

    def read(self, text: str, *, prefiltered: bool) -> Reading:
        """Each label's score is its highest over the text's windows."""
        whole, *_ = parts = list(map(self._finish, self._triage(text, prefiltered=prefiltered)))
        best = {name: max(parts, key=lambda part: part.scores[name]) for name in _LABELS}
        best["follow_up"] = whole
        return replace(
            whole,
            scores={name: part.scores[name] for name, part in best.items()},
            subjects={n: part.subjects[n] for n, part in best.items() if n in part.subjects},
        )

    def _triage(self, text: str, *, prefiltered: bool) -> list[_Triaged]:
        """The whole, and each question alone: among many, one would be drowned."""
        text, parts = clean(text), []
        for part in (text, *single_questions(text)):
            tokens, cleared = self._encoder.tokenize(part), None
            ranges = list(windows(part, tokens.offsets))
            if ranges and prefiltered and self._prefilter:
                scores = self._prefilter.scores([tokens.ids[start:end] for start, end in ranges])
                if (is_clear := scores.max(axis=1) < _CLEAR).any():
                    cleared = scores[is_clear].max(axis=0)
                    ranges = list(compress(ranges, ~is_clear))
            parts.append(_Triaged(part, tokens, cleared, ranges))
        return parts

    def _finish(self, part: _Triaged) -> Reading:
        read, subjects = list(self._tagger.read_ranges(part.text, part.tokens, part.doubtful)), {}
        scores = np.zeros(len(_LABELS), np.float32) if part.cleared is None else part.cleared
        if read:
            logits = [self._ngrams.blend(each.logits, each.passage, _SHARES) for each in read]
            table = sigmoid(np.stack(logits))
            scores = np.maximum(scores, table.max(axis=0))
            for tag, label in enumerate(CATEGORIES):
                subjects[label] = read[table[:, tag].argmax()].subject(tag)
        named = (w.words(span) for w in read for span in w.tagged(TAGS.index("referent")))
        referents = tuple(dict.fromkeys(filter(None, named))) if part.cleared is None else None
        return Reading(dict(zip(_LABELS, scores.tolist(), strict=True)), subjects, referents)
