"""The base of every part of a policy, and the kinds of value that the parts share."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl

from gate.classifiers.text import phrases
from gate.policies.errors import suggest

Task = Literal["chat", "locate", "detect", "edit"]
Text = Annotated[str, Field(min_length=1)]

TASKS: tuple[Task, ...] = get_args(Task)


def one_of(names: Callable[[], Sequence[str]]) -> AfterValidator:
    """For names that a registry holds."""

    def check(name: str) -> str:
        if name not in names():
            raise ValueError(f"{name!r} is unknown. {suggest(name, names())}")
        return name

    return AfterValidator(check)


def matching(pattern: str, advice: str) -> AfterValidator:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(advice)
        return text

    return AfterValidator(check)


def _is_an_origin(url: HttpUrl) -> HttpUrl:
    if url.username or url.password or url.query or url.fragment:
        raise ValueError(
            "upstream takes an origin and an optional path. For a key, use api_key_env"
        )
    return url


def _has_words(phrase: str) -> str:
    if not phrases.fold(phrase.removesuffix("*")):
        raise ValueError("this phrase is empty. Write its words, or remove it")
    return phrase


Words = Annotated[str, AfterValidator(_has_words)]
Origin = Annotated[HttpUrl, AfterValidator(_is_an_origin)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)
