"""Parts speech from the instruction around it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from gate.classifiers.text.windows import Span

_AT_BREAK, _IN_CLAUSE = 1.5, 7.0  # The costs of a change between speech and instruction.
_BREAK = re.compile(r"[^\w\s,'\u2019/-]|\n|\s'|'\s")


def speech_spans(text: str, tokens: Sequence[tuple[Span, float]]) -> Iterator[Span]:
    """The likeliest runs of speech, given each token's log odds and a cost for each change.

    Speech and instruction change places at punctuation, and seldom inside a clause.
    """
    totals, came_from = [0.0, 0.0], []
    for (start, _), odds in tokens:
        near = text[max(start - 2, 0) : start + 2]
        cost = 0 if not start else _AT_BREAK if _BREAK.search(near) else _IN_CLAUSE
        previous = [
            state if totals[state] >= totals[1 - state] - cost else 1 - state for state in (0, 1)
        ]
        totals = [
            totals[was] - cost * (was != state) + odds * state for state, was in enumerate(previous)
        ]
        came_from.append(previous)
    states, state = [], int(totals[1] > totals[0])
    for previous in reversed(came_from):
        states.append(state)
        state = previous[state]
    for is_speech, group in groupby(
        zip(reversed(states), tokens, strict=True), lambda pair: pair[0]
    ):
        if is_speech:
            spans = [span for _, (span, _) in group]
            yield spans[0][0], spans[-1][1]
