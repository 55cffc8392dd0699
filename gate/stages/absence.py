"""Scores whether what a request takes for granted is in its images."""

from PIL import Image

from gate.classifiers.errors import DataError
from gate.classifiers.heads.localizer import LocalizerHead
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.picture.head import PictureHead
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.inputs import MAX_IMAGES
from gate.engine.result import Result, SkipReason
from gate.engine.stage import PixelStage, Stage
from gate.engine.state import Settings, State
from gate.errors import RequestError
from gate.pictures import Picture
from gate.request import Request
from gate.stages.intent import presupposed, read_referents

_CATEGORY = "absent_referent"


class Absence(PixelStage):
    scores = (_CATEGORY,)

    def applies(self, state: State) -> bool:
        return state.request.task != "edit" and not state.request.localizer

    def obstacle(self, state: State) -> SkipReason | None:
        request = state.request
        if request.task == "detect":
            return "not_applicable"
        if obstacle := super().obstacle(state):
            return obstacle
        if len(request.pictures) > MAX_IMAGES:
            return "too_many_images"
        names_nothing = (
            presupposed(state) == () if request.task == "chat" else not request.prompt.strip()
        )
        return "no_referent" if names_nothing else None

    def run(self, state: State) -> Result:
        request, referents = state.request, read_referents(state)
        if not (phrases := referents if request.task == "chat" else _phrases(request)):
            return Result(skipped={_CATEGORY: "no_referent"})
        # In chat a referent is seldom text, and reading a page for it takes too long.
        match, obstacle = state.models.head(PictureHead).search.find(
            request.pictures, phrases, referents, may_read=request.task != "chat"
        )
        found = Result(images_scored=len(request.pictures), details=(match,))
        if obstacle:
            return found._replace(skipped={_CATEGORY: obstacle})
        return found._replace(
            scores={_CATEGORY: match.pointing.absence}, subjects={_CATEGORY: Subject(match.phrase)}
        )

    def warm_up(self, settings: Settings) -> None:
        picture = Picture("warm-up", Image.new("RGB", (32, 32), "white"))
        settings.models.head(NullLogitHead).point(picture, "the sky")


class LocalizerAbsence(Stage):
    """The same score, from what the user's own localizer computed."""

    scores = (_CATEGORY,)
    timing = None

    def applies(self, state: State) -> bool:
        return state.request.localizer is not None

    def is_quick(self, state: State) -> bool:
        return True

    def run(self, state: State) -> Result:
        output = state.request.localizer
        if not (output and state.models.has(LocalizerHead)):
            raise RequestError(
                "The policy has no head for a localizer's output. Name one under heads.localizer.",
                param="localizer",
            )
        head = state.models.head(LocalizerHead)
        try:
            absence = head.absence(output.patch_logits, output.global_features)
        except DataError as error:
            raise RequestError(str(error), param="localizer") from error
        subject = Subject(state.request.prompt.strip())
        return Result(scores={_CATEGORY: absence}, subjects={_CATEGORY: subject})


def _phrases(request: Request) -> tuple[str, ...]:
    return request.sought or (request.prompt.strip(),)
