"""Scores whether what an edit needs is in its images: each thing, as described, in number."""

from dataclasses import dataclass

from gate.classifiers.heads.edit.head import EditHead
from gate.classifiers.heads.edit.needs import Need
from gate.classifiers.heads.tagger import Subject
from gate.classifiers.inputs import MAX_IMAGES
from gate.engine.result import Result, SkipReason
from gate.engine.stage import PixelStage, Stage
from gate.engine.state import State

_CATEGORY = "infeasible_edit"
_TEMPLATES = {"missing": _CATEGORY, "attribute": "edit_attribute", "count": "edit_count"}


@dataclass(frozen=True)
class _Instruction:
    needs: tuple[Need, ...] = ()


class EditNeeds(Stage):
    scores = (_CATEGORY,)

    def applies(self, state: State) -> bool:
        return state.request.task == "edit"

    def run(self, state: State) -> Result:
        needs = state.models.head(EditHead).needs(state.request.prompt)
        return Result(details=(_Instruction(needs),))


class EditFeasibility(PixelStage):
    scores = (_CATEGORY,)

    def applies(self, state: State) -> bool:
        return state.of_request.detail(_Instruction) is not None

    def obstacle(self, state: State) -> SkipReason | None:
        if obstacle := super().obstacle(state):
            return obstacle
        if len(state.request.pictures) > MAX_IMAGES:
            return "too_many_images"
        return None if _needs(state) else "no_referent"

    def run(self, state: State) -> Result:
        pictures = state.request.pictures
        head, checks = state.models.head(EditHead), state.policy.edits.checks
        if (worst := head.worst_conflict(pictures, _needs(state), checks)) is None:
            return Result(skipped={_CATEGORY: "not_applicable"})
        return Result(
            scores={_CATEGORY: worst.score},
            subjects={_CATEGORY: Subject(worst.words)},
            templates={_CATEGORY: _TEMPLATES[worst.kind]},
            images_scored=len(pictures),
        )


def _needs(state: State) -> tuple[Need, ...]:
    return (state.of_request.detail(_Instruction) or _Instruction()).needs
