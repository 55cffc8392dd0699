"""Reads the fixed syntax with which some chat models are used as localizers."""

import re

from gate.policies.schema import Task

_LONGEST = 1000  # A longer prompt asks for more than a place.
_FLORENCE = re.compile(
    "<(OPEN_VOCABULARY_DETECTION|CAPTION_TO_PHRASE_GROUNDING|REFERRING_EXPRESSION_SEGMENTATION)>"
)
_FLORENCE_EXPANDED = re.compile(
    r"Locate (?:the phrases in the caption: (.+)|(.+) in the image with mask)", re.DOTALL
)
_REFERENCE = re.compile(
    r"<(?:ref|\|ref\||\|object_ref_start\||phrase)>([^<]+)"
    r"<(?:/ref|\|/ref\||\|object_ref_end\||/phrase)>(?!<object>)"
)
_PALIGEMMA = re.compile(r"(?:<image>\s*)*(?:detect|segment) ([^.?!\n]+)")
# With any of these, "nothing" is an answer that the user expects.
_OPEN = re.compile(
    r"\b(?:if|any|all|every|each|none|otherwise|empty|null)\b|所有|全部|每[一个]|如果|若|是否",
    re.IGNORECASE,
)


def read(prompt: str) -> tuple[Task, tuple[str, ...]]:
    if len(prompt := prompt.strip()) > _LONGEST:
        return "chat", ()
    task: Task = "locate"
    if token := _FLORENCE.search(prompt):
        task = "detect" if token[1].endswith("DETECTION") else "locate"
        phrases = [_FLORENCE.sub(" ", prompt)]
    elif expanded := _FLORENCE_EXPANDED.fullmatch(prompt):
        phrases = [expanded[1] or expanded[2]]
    elif listed := _PALIGEMMA.fullmatch(prompt):
        task, phrases = "detect", listed[1].split(";")
    else:
        phrases = _REFERENCE.findall(prompt)
        if _OPEN.search(prompt):
            task = "detect"
    found = tuple(filter(None, map(str.strip, phrases)))
    return (task, found) if found else ("chat", ())
