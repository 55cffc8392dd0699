"""The heads' fingerprints from their files alone, for work that needs no encoder."""

from collections.abc import Mapping
from pathlib import Path

from classifiers import edit, intent, localizer, null_logit, reply, transcript
from classifiers.head_file import HeadFile, Kind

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
