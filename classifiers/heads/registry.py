"""The heads' fingerprints from their files alone, for work that needs no encoder."""

from collections.abc import Mapping
from pathlib import Path

from gate.classifiers.heads.edit import head as edit
from gate.classifiers.heads.intent import head as intent
from gate.classifiers.heads import localizer
from gate.classifiers.heads.null_logit import head as null_logit
from gate.classifiers.heads.reply import head as reply
from gate.classifiers.heads.transcript import head as transcript
from gate.classifiers.heads.file import HeadFile
from gate.classifiers.heads.file import Kind

_PREPROCESSING: dict[Kind, int] = {
    "intent": intent.PREPROCESSING,
    "null_logit": null_logit.PREPROCESSING,
    "transcript": transcript.PREPROCESSING,
    "edit": edit.PREPROCESSING,
    "reply": reply.PREPROCESSING,
    "localizer": localizer.PREPROCESSING,
}


def fingerprints(heads: Mapping[Kind, Path]) -> dict[str, str]:
    """Of the given heads, and of the shipped ones for the other kinds."""
    return {
        kind: HeadFile.read(heads.get(kind), kind, None).fingerprint(version)
        for kind, version in _PREPROCESSING.items()
        if kind in heads or kind != "localizer"
    }
