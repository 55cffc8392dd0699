"""Finds the parts of a long text that may ask for a score, so that no model reads the rest."""

import re
from collections import Counter

from gate.classifiers.text import phrases
from gate.classifiers.text.windows import sentences

LONG = 1600  # Characters. A shorter text is read whole.

_ENDS = 300  # Characters at each end, where people put their request.
_MOST = 8  # Sentences from between them.
_SPEAKER = re.compile(r"[\W\d]{0,16}([^\W\d][\w .]{0,20}?) ?[:\]\uff1a]")
_TURNS = 3  # From this many lines with one label, it is a speaker's.
# Stems, as `phrases.fold` leaves them.
_SCORING = re.compile(
    r"\b(?:rate|rating|scor|scale|grad|level|sever|intensi|estimat|assess|quantif|classif|predict"
    r"|how (?:much|bad)|out of (?:10|ten)|[01] (?:to )?(?:5|10|100)\b|nrs|vas\b|puntu|pontu|escala"
    r"|nivel|calific|evalu|avali|echelle|niveau|note[rz]|bewert|skal|einschatz|schatz|valut|puntegg"
    r"|оцен|шкал|уров|балл)|评|打分|程度|等级|評価|点数|スコア|قيم|درج|स्कोर|स्तर|आकलन"
)


def instruction_in(text: str, terms: tuple[str, ...]) -> str:
    """Its two ends, and sentences that speak both of scoring and of the quantity.

    What a speaker says in a dialogue is none of it, not even a doctor's "how bad is the pain?".
    """
    if len(text) <= LONG:
        return text
    lines = [
        (found and found[1], line) for line in text.split("\n") for found in [_SPEAKER.match(line)]
    ]
    turns = Counter(label for label, _ in lines)
    text = "\n".join(line for label, line in lines if not label or turns[label] < _TURNS).strip()
    if len(text) <= 2 * _ENDS:
        return text
    # A sentence that the cut would part is among those in between too.
    between = (line for line in text.split("\n") if phrases.has_any(terms, phrases.fold(line)))
    asking = [each for line in between for each in sentences(line) if _asks(each, terms)]
    first, last = text[:_ENDS], text[-_ENDS:]
    inner = [each for each in dict.fromkeys(asking) if each not in first and each not in last]
    return "\n".join([first, *inner[:_MOST], last])


def _asks(sentence: str, terms: tuple[str, ...]) -> bool:
    folded = phrases.fold(sentence)
    return bool(_SCORING.search(folded)) and phrases.has_any(terms, folded)
