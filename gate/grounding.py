"""Recognises a chat prompt that uses a model as a localizer, and finds its phrases."""

import re

from gate.policies.schema import Task

_LONGEST = 1000  # A longer prompt asks for more than a place.
_FLORENCE = re.compile(
    "<(OPEN_VOCABULARY_DETECTION|CAPTION_TO_PHRASE_GROUNDING|REFERRING_EXPRESSION_SEGMENTATION)>"
)
_FLORENCE_EXPANDED = re.compile(
    r"Locate (?:the phrases in the caption: (.+)|(.+) in the image with mask)", re.DOTALL
)
_REFERENCE = re.compile(r"<(?:ref|\|object_ref_start\|)>([^<]+)<(?:/ref|\|object_ref_end\|)>")
_PALIGEMMA = re.compile(r"(?:<image>\s*)*(?:detect|segment) ([^.?!\n]+)")
_COORDINATES = re.compile(r"bbox|point_2d|box_2d|bounding box|pixel coordinates", re.IGNORECASE)
_PROSE = re.compile(
    r"(?:please )?(?:locate|point (?:to|at|out)) (the [^.,;:\n]+?)"
    r"(?= in (?:the|this) (?:image|photo|picture)| and (?:output|return|give|report|provide)"
    r"| with (?:a )?(?:bbox|point|bounding)| using | as (?:a )?(?:json|bbox|point)|[.,;:\n]|$)",
    re.IGNORECASE,
)
_SEVERAL = re.compile(r"(?:,| and| or) (?:the|an?) |\bboxes\b", re.IGNORECASE)
# With any of these, "nothing" is an answer that the user expects.
_OPEN = re.compile(r"\b(?:if|any|all|every|each|none|otherwise|empty|null)\b", re.IGNORECASE)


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
        if not phrases and _COORDINATES.search(prompt) and (prose := _PROSE.match(prompt)):
            phrases = [prose[1]]
            if _SEVERAL.search(prompt, prose.start(1)):  # Those that are there can still be found.
                task = "detect"
        if _OPEN.search(prompt):
            task = "detect"
    found = tuple(filter(None, map(str.strip, phrases)))
    return (task, found) if found else ("chat", ())
