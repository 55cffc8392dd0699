"""Finds the words that a localizer's phrase expects to see written on a screen or a page."""

import re
from typing import NamedTuple

from gate.classifiers.text.phrases import fold


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_LONGEST = 400  # Characters.
_QUOTED = re.compile(
    r"""(?<![a-z])(?:"([^"]+)"|'(.+?)'|‘(.+?)’)(?![a-z])|“(.+?)”|「(.+?)」""", re.I
)
_ACTION = re.compile(
    r"(?:please )?(?:(?:(?:double|right|left)[- ])?click|tap|press|hit|tick|hover|point|locate|find"
    r"|go to|(?:select|open|choose|type|enter .*?)(?= the | into? ))"
    r"(?: (?:on|over|at|to|into|in)\b)? ",
    re.I,
)
_PLACE = re.compile(
    r" (?:(?:at|in|on|of|from|to|near) the|next to|beside|under|below|above|located"
    r"|that|which) .*|[,(].*"
)
_TO_TYPE = re.compile(r"\b(?:type|enter|write|input|search for) $", re.I)
_ARTICLE = re.compile(r"(?:the|an?) ", re.I)
# Elements that are known by their words, and those that often have none.
_LABELLED = _words(
    """tab link section heading header field input option setting category label column item
    entry checkbox toggle switch dropdown"""
)
_ELEMENTS = _LABELLED | _words("button menu box selector row badge banner card bar panel text")
_PICTURED = _words(
    """icon logo arrow chevron symbol image photo picture thumbnail avatar illustration chart graph
    diagram signature stamp barcode qr swatch slider scrollbar cursor"""
)
# What an interface often shows as an icon alone, and what tells one element from its neighbours.
_ICONS = _words(
    """add account apps attach attachment back basket bold bookmark calendar call camera cart chat
    close copy cut delete dismiss down download edit expand favorite favorites favourite filter
    forward fullscreen full screen hamburger heart help home info italic like location maximize
    menu microphone minimize minus more mute navigate navigation new next notification
    notifications options overflow paste pause play plus previous print profile record redo
    refresh reload remove save search send settings share shuffle star trash underline undo up
    upload user volume x zoom in out"""
)
_LOOKS = _words(
    """red orange yellow green blue purple pink black white grey gray dark big large small round
    first second third last top bottom left right upper lower middle main empty blank active
    selected highlighted current checked ticked unchecked disabled text input"""
)


class Label(NamedTuple):
    text: str
    is_literal: bool  # Quoted or capitalised. Other words may only describe what is written.


def label_in(phrase: str) -> Label | None:
    """None where the phrase may mean something that has no words on it."""
    if len(phrase) > _LONGEST:
        return None
    if quoted := _QUOTED.search(phrase):
        text, rest = quoted[quoted.lastindex or 0], _QUOTED.sub(" ", phrase)
        # Words to be typed are not there yet, and an icon's name is not written on it.
        is_typed = _TO_TYPE.search(phrase[: quoted.start()])
        is_pictured = not _PICTURED.isdisjoint(fold(_PLACE.sub("", rest)).split())
        return (
            None if is_typed or is_pictured or _is_an_icon(text) else Label(text, is_literal=True)
        )

    action = _ACTION.match(phrase)
    rest = phrase[action.end() if action else 0 :].strip(" .!?")
    article = _ARTICLE.match(rest)
    words = _PLACE.sub("", rest[article.end() if article else 0 :]).split()
    if not _PICTURED.isdisjoint(map(fold, words)):
        return None
    kinds = set()
    while len(words) > 1 and words[-1].lower() in _ELEMENTS:
        kinds.add(words.pop().lower())
    while words and words[0] in _LOOKS:
        del words[0]
    if not words or _is_an_icon(text := " ".join(words)) or text.lower() in _ELEMENTS | _LOOKS:
        return None
    # "The Eiffel Tower" may be a photo on the page, but "the Submit button" is not.
    if text[0].isupper() and (kinds or action or not article):
        return Label(text, is_literal=True)
    is_named = kinds & _LABELLED or (action and not article and not kinds)
    return Label(text, is_literal=False) if is_named else None


def _is_an_icon(text: str) -> bool:
    return _ICONS.issuperset(re.findall(r"\w+", fold(text)))
