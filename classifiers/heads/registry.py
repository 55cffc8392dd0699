"""Every head. Policies, the log, metrics, calibration and `gate train` all read this list."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from gate.classifiers.heads.base import Head
from gate.classifiers.heads.edit.head import EditHead
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.grounding import GroundingHead
from gate.classifiers.heads.intent.head import IntentHead
from gate.classifiers.heads.localizer import LocalizerHead
from gate.classifiers.heads.null_logit.head import NullLogitHead
from gate.classifiers.heads.picture.head import PictureHead
from gate.classifiers.heads.reply.head import ReplyHead
from gate.classifiers.heads.sentence import SentenceHead
from gate.classifiers.heads.transcript.head import TranscriptHead
from gate.classifiers.own_categories.fitting import EXAMPLES, Examples, fingerprint_of

# They load in this order, so a head comes after those that it uses.
HEADS: list[type[Head]] = [
    IntentHead,
    NullLogitHead,
    PictureHead,
    GroundingHead,
    TranscriptHead,
    EditHead,
    ReplyHead,
    SentenceHead,
    LocalizerHead,
]


def head_names() -> list[str]:
    return [head.name for head in HEADS]


def open_heads(paths: Mapping[str, Path]) -> Iterator[tuple[type[Head], HeadFile]]:
    """The files that are named, and the shipped ones for the other heads."""
    for head in HEADS:
        if head.is_shipped or head.name in paths:
            yield head, head.open(paths.get(head.name))


def fingerprints(
    paths: Mapping[str, Path], examples: Mapping[str, Examples] = {}
) -> dict[str, str]:
    """From the files alone, for work that needs no encoder."""
    found = {head.name: head.fingerprint_of(file) for head, file in open_heads(paths)}
    return found | (
        {EXAMPLES: fingerprint_of(examples, found[SentenceHead.name])} if examples else {}
    )
