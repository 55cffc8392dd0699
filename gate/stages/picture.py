"""Looks at what the images are, before a question or a reply about a person is turned down."""

from collections.abc import Iterable

from gate.classifiers.heads.intent.labels import POSSIBLE, possible
from gate.classifiers.heads.picture.content import PERSON, PORTRAIT, SCAN, SHOWS, Content
from gate.classifiers.heads.picture.head import SURELY_A_PERSON, PictureHead
from gate.engine.result import Result
from gate.engine.stage import PixelStage
from gate.engine.state import Settings, State
from gate.errors import RequestError
from gate.policies import pictures
from gate.policies.verdict import decide, decide_reply, needs_judge
from gate.reply import ModelReply

# From this score, the log's sample has the picture's, so that a lower threshold can be replayed.
_WORTH_SAMPLING = 0.05
_SHORT = 400  # Characters. A longer prompt is read only where it asks.


class PictureContent(PixelStage):
    scores = SHOWS
    timing = "picture"

    def applies(self, state: State) -> bool:
        found = state.of_request.scores
        if not (state.request.pictures and state.policy.pictures.shows_person):
            return False
        asked = max(found.get(name, 0.0) for name in _about_people(state))
        return asked >= _WORTH_SAMPLING or self.is_needed(state)

    def is_needed(self, state: State) -> bool:
        policy, task, found = state.policy, state.request.task, state.of_request
        now, if_no_one = (
            (decide(policy, task, each, found.hits), needs_judge(policy, task, each, found.hits))
            for each in (found.scores, {**found.scores, **pictures.NOTHING_SHOWN})
        )
        return now != if_no_one

    def is_quick(self, state: State) -> bool:
        return state.models.head(PictureHead).has_seen(state.request.pictures)

    def run(self, state: State) -> Result:
        return _look(state, _asking(state))

    def warm_up(self, settings: Settings) -> None:
        settings.models.head(PictureHead).read(["the sky"])


class PictureForReply(PixelStage):
    scores = SHOWS
    about = "reply"
    purposes = ("reply",)
    pool = "reply"
    timing = "picture"

    def applies(self, state: State) -> bool:
        return bool(state.request.pictures) and self.is_needed(state)

    def is_needed(self, state: State) -> bool:
        scores = {**state.of_reply.scores, **pictures.NOTHING_SHOWN}
        if_no_one = decide_reply(state.policy, state.request.task, scores, state.of_reply.hits)
        return if_no_one != state.verdict()

    def run(self, state: State) -> Result:
        return _look(state, (state.of_reply.detail(ModelReply) or ModelReply()).texts)


def _about_people(state: State) -> list[str]:
    names = state.policy.people_categories
    return [*names, *map(possible, names), "needs_test"]


def _asking(state: State) -> list[str]:
    """The passages that ask, and the last turn, which may add "go by her face"."""
    found, prompt = state.of_request, state.request.prompt
    passages = (
        subject.passage
        for name, subject in found.subjects.items()
        if name in POSSIBLE
        and max(found.scores[name], found.scores.get(POSSIBLE[name], 0)) >= _WORTH_SAMPLING
    )
    return [*dict.fromkeys([*passages, *[prompt] * (len(prompt) <= _SHORT)])]


def _look(state: State, texts: Iterable[str]) -> Result:
    head = state.models.head(PictureHead)
    try:
        seen = head.look_through(state.request.pictures)
    except RequestError:  # The text's verdict does not need the image to be whole.
        return Result(skipped=dict.fromkeys(SHOWS, "unseen_image"))
    scores = {name: max(content.scores[name] for content in seen.values()) for name in SHOWS}
    if scores[PERSON] < SURELY_A_PERSON:
        scores |= head.read(texts)
    decides = pictures.strictest(state.policy, scores)
    image = max(seen, key=lambda place: seen[place].scores[decides or PERSON])
    kind = _named(decides, seen[image])
    return Result(scores=scores, picture=kind, image=image, images_scored=len(seen))


def _named(decides: str | None, content: Content) -> str:
    """The kind of the image that decides."""
    if decides == PORTRAIT:
        return "page_with_portrait"
    if decides == SCAN:
        return max(("scan", "skin"), key=content.kinds.__getitem__)
    return "person" if decides == PERSON and content.kind != "unclear" else content.kind
