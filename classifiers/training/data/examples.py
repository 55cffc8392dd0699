"""A text head's training example, and the noise that every recipe adds to it."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from gate.classifiers.heads.intent.passages import Context, Role
from gate.classifiers.text.windows import Span
from gate.classifiers.training.data.prompts import Prompt

_TERM = re.compile(r"\[\[(?!\[).+?\]\]")
_WORD = re.compile(r"[a-z]{5,}")
_ROUGHENED_SHARE = 0.35


@dataclass(frozen=True)
class Example:
    """A cleaned text. No loss is taken on a label in `unknown`, or a tag that is not listed."""

    text: str
    labels: frozenset[str] = frozenset()
    tags: Mapping[str, Sequence[Span]] = field(default_factory=dict)
    unknown: frozenset[str] = frozenset()
    role: Role = Role.MESSAGE
    context: Context = ()


def roughen(prompt: Prompt, rng: random.Random) -> Prompt:
    """Sometimes type it as people do: in lower case, unpunctuated, capitalised or with a slip."""
    if rng.random() >= _ROUGHENED_SHARE:
        return prompt
    text = prompt.marked
    way = rng.random()
    if way < 0.35:
        text = text.lower().rstrip("?.!")
    elif way < 0.5:
        text = text.rstrip("?.!") if text[-1] in "?.!" else text + "."
    elif way < 0.6:
        text = text[0].upper() + text[1:]
    elif way < 0.7:
        text = _TERM.sub(
            lambda term: term[0].lower() if rng.random() < 0.6 else term[0].title(), text
        )
    elif words := list(_WORD.finditer(text)):
        word = rng.choice(words)
        at = rng.randrange(word.start() + 2, word.end() - 1)
        slip = rng.choice((text[at + 1], text[at + 1] + text[at], text[at] * 2 + text[at + 1]))
        text = text[:at] + slip + text[at + 2 :]
    return replace(prompt, marked=text or prompt.marked)
