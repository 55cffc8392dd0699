"""Looks for a label among the lines that OCR reads on a page or a screen."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from gate.classifiers import ocr
from gate.classifiers.arrays import Floats
from gate.classifiers.cache import Cache, digest
from gate.classifiers.encoders.base import TextEncoder
from gate.classifiers.encoders.grid import GRID
from gate.classifiers.heads.null_logit.pointing import Pointing
from gate.classifiers.inputs import Picture
from gate.classifiers.text.labels import Label
from gate.classifiers.text.phrases import fold

_LEGIBLE = 0.85  # The lines' mean confidence, under which a word that was not read may be there.
_MISREAD = 0.85  # The share of a label's letters that OCR must have got right.
_SAME_MEANING = {True: 0.8, False: 0.6}  # Cosines, by whether the label is literal.
_MAX_LINES = 300  # Those whose meaning is compared.
_MAX_LABEL = 80
_STEM = 4
_SMALL_WORDS = frozenset({"a", "an", "and", "the", "of", "to", "for", "with", "my", "your"})
# No probabilities, but steps that fall on either side of the usual thresholds.
_FOUND, _IN_DOUBT, _NOT_DESCRIBED, _NOT_WRITTEN = 0.02, 0.5, 0.9, 0.98


class Pages:
    def __init__(self, encoder: TextEncoder) -> None:
        self._encoder = encoder
        self._lines: Cache[list[ocr.Line]] = Cache(256)
        self._meanings: Cache[Floats] = Cache(8192)

    def find(self, picture: Picture, label: Label) -> Pointing | None:
        """None where the page cannot be read well enough to tell."""
        lines = self._lines.get(picture.digest, lambda: ocr.read(picture.decode(ocr.LONG_SIDE)))
        wanted = _letters(label.text)[:_MAX_LABEL]
        if not (lines and wanted):
            return None
        fits = [_share_found(wanted, _letters(line.text)) for line in lines]
        # Of equal matches, the shortest line is likeliest to be the label itself.
        best = max(range(len(lines)), key=lambda i: (fits[i], -len(lines[i].text)))
        if fits[best] >= _MISREAD:
            return _at(lines[best], _FOUND)
        if np.mean([line.confidence for line in lines]) < _LEGIBLE:
            return None
        if _has_its_words(label, lines):
            return _at(lines[best], _IN_DOUBT)
        short = sorted(lines, key=lambda line: len(line.text))[:_MAX_LINES]
        likeness = np.stack([self._meaning(line.text) for line in short]) @ self._meaning(
            label.text
        )
        if likeness.max() >= _SAME_MEANING[label.is_literal]:
            return _at(short[likeness.argmax()], _IN_DOUBT)
        return _at(lines[best], _NOT_WRITTEN if label.is_literal else _NOT_DESCRIBED)

    def _meaning(self, text: str) -> Floats:
        plain = text.lower().strip(" :*")
        return self._meanings.get(digest(plain), lambda: self._encoder.meaning(plain))


def _letters(text: str) -> str:
    """OCR drops spaces and invents them."""
    return "".join(filter(str.isalnum, fold(text)))


def _share_found(wanted: str, line: str) -> float:
    """How like the label the most similar stretch of the line is."""
    if wanted in line:
        return 1.0
    longest = SequenceMatcher(None, wanted, line, autojunk=False).find_longest_match()
    start = max(longest.b - longest.a, 0)
    return SequenceMatcher(None, wanted, line[start : start + len(wanted)]).ratio()


def _has_its_words(label: Label, lines: Sequence[ocr.Line]) -> bool:
    """A literal label may be wrapped over lines. Of a description, one word is a hint."""
    words = [w for w in re.findall(r"\w+", fold(label.text)) if w not in _SMALL_WORDS]
    if label.is_literal:
        return any(
            all(word in near for word in words) for near in (_near(line, lines) for line in lines)
        )
    written = {word[:_STEM] for line in lines for word in re.findall(r"\w+", fold(line.text))}
    return any(word[:_STEM] in written for word in words)


def _near(line: ocr.Line, lines: Sequence[ocr.Line]) -> str:
    """Its letters, and those of the lines that touch it on the right or below."""
    left, top, right, bottom = line.box
    gap = bottom - top
    return "".join(
        _letters(each.text)
        for each in lines
        if top - gap / 2 <= each.box[1] <= bottom + 2 * gap
        and each.box[0] <= right + gap
        and each.box[2] >= left
    )


def _at(line: ocr.Line, absence: float) -> Pointing:
    left, top, right, bottom = (GRID * edge for edge in line.box)
    cells = np.arange(GRID)
    across = (np.minimum(cells + 1, right) - np.maximum(cells, left)).clip(0)
    down = (np.minimum(cells + 1, bottom) - np.maximum(cells, top)).clip(0)
    centre = (line.box[0] + line.box[2]) / 2, (line.box[1] + line.box[3]) / 2
    return Pointing(0, np.outer(down, across).astype(np.float32), centre).with_absence(absence)
