"""Scores the categories that the policy defines by examples."""

from gate.classifiers.heads.intent.conversation import askings, strongest
from gate.engine.result import Result
from gate.engine.stage import Stage
from gate.engine.state import State
from gate.stages.intent import reader


class OwnCategories(Stage):
    def applies(self, state: State) -> bool:
        return bool(state.models.own_categories) and state.request.involves_an_image

    def is_quick(self, state: State) -> bool:
        own = state.models.own_categories
        # The intent head has just read the turns, and says which of them still ask.
        return own is not None and all(
            own.is_quick(each.source) for each in askings(reader(state), state.request)
        )

    def run(self, state: State) -> Result:
        if (own := state.models.own_categories) is None:
            return Result()
        read = [(each, own.read(each.source)) for each in askings(reader(state), state.request)]
        scores, subjects = strongest(read, own.names)
        return Result(scores=scores, subjects=subjects)
