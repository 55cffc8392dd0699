"""Looks for a phrase in each image, in the way that suits the kind of picture."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from gate.classifiers import ocr
from gate.classifiers.heads.null_logit.head import MAX_PHRASES, Match, NullLogitHead, absence_of
from gate.classifiers.heads.picture.content import PERSON, Content
from gate.classifiers.heads.picture.pages import Pages
from gate.classifiers.inputs import Picture
from gate.classifiers.text.labels import label_in


class Found(NamedTuple):
    match: Match
    obstacle: Literal["cannot_judge", "no_ocr"] | None = None  # If so, the absence means nothing.


class Search:
    def __init__(
        self, null_logit: NullLogitHead, look: Callable[[Picture], Content], pages: Pages
    ) -> None:
        self._null_logit, self._look, self._pages = null_logit, look, pages

    def find(
        self,
        pictures: Sequence[Picture],
        phrases: Sequence[str],
        referents: Sequence[str],
        *,
        may_read: bool,
    ) -> Found:
        """The phrase that is likeliest to be in none of the images.

        `referents` are what a single phrase presupposes.
        """
        found = []
        for phrase in phrases[:MAX_PHRASES]:
            parts = referents if len(phrases) == 1 else ()
            each = [self._find(p, i, phrase, parts, may_read) for i, p in enumerate(pictures)]
            best = min(each, key=lambda one: (one.obstacle is not None, absence_of(one.match)))
            # It may be in the image that could not be judged.
            found.append(best._replace(obstacle=next((o for _, o in each if o), None)))
        return max(found, key=lambda one: (one.obstacle is None, absence_of(one.match)))

    def _find(
        self, picture: Picture, place: int, phrase: str, parts: Sequence[str], may_read: bool
    ) -> Found:
        content, head = self._look(picture), self._null_logit
        kind = "person" if content.scores[PERSON] >= 0.5 else content.kind
        # The null-logit head knows photos and drawings alone.
        if kind not in ("page", "scan", "skin"):
            return Found(replace(head.find(picture, phrase, parts), image=place))
        label = label_in(phrase) if kind == "page" and may_read else None
        if label and ocr.can_read(label.text):
            if not ocr.is_installed():
                return Found(Match(phrase, place, head.point(picture, phrase)), "no_ocr")
            if pointing := self._pages.find(picture, label):
                return Found(Match(phrase, place, pointing))
        return Found(Match(phrase, place, head.point(picture, phrase)), "cannot_judge")
