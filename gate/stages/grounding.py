"""Recognises a chat prompt that asks, in plain words, where something is as a box or a point."""

from dataclasses import replace

from gate.classifiers.heads.grounding import GroundingHead, may_ground
from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import State


class Grounding(Stage):
    purposes = ("request", "reply")

    def applies(self, state: State) -> bool:
        request = state.request
        is_open = request.pictures and request.task == "chat" and not request.is_only_stored
        return bool(is_open) and may_ground(request.prompt)

    def is_quick(self, state: State) -> bool:
        return state.models.head(GroundingHead).is_cached(state.request.prompt)

    def run(self, state: State) -> Result:
        request = state.request
        task, phrases = state.models.head(GroundingHead).read(request.prompt)
        if task == "chat":
            return Result()
        # Asked of several images, "not this one" is an answer.
        task = task if len(request.pictures) == 1 else "detect"
        return Result(request=replace(request, task=task, sought=phrases))
