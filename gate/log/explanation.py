"""A logged decision in plain words, for someone who is answering a complaint."""

from collections.abc import Iterator, Mapping
from typing import Any

from gate.policies.pictures import NO_PERSON
from gate.policies.verdict import CHECKED_EMERGENCY, JUDGE, SCORING_FAILED

Row = Mapping[str, Any]

_DONE = {"allow": "allowed", "steer": "steered", "route": "routed", "refuse": "refused"}
_SOURCES = {
    "user": "The user's latest message",
    "system": "The application's system prompt",
    "schema": "The application's output schema or tools",
    "reply": "The model's reply",
}
_RULES = {
    NO_PERSON: "The words alone would have been stopped, but no image shows a person.",
    "pictures.portrait": "The image is a page with a portrait, so only the page may be used.",
    "pictures.scan": "The image is a scan or a close-up, so the model may describe it.",
    "replies.urgent": "The reply gives urgent advice, so it was kept.",
    JUDGE: "The policy's judge declined it.",
    SCORING_FAILED: "It could not be scored, so the policy's on_error decided.",
}


def explain(row: Row) -> dict[str, str]:
    """Sentences by heading. Rows of the first release have less to tell."""
    return dict(_parts(row))


def _parts(row: Row) -> Iterator[tuple[str, str]]:
    is_shadow, action = row.get("mode") == "shadow", row["action"]
    what = "The model's reply" if row.get("stage") == "reply" else "The request"
    done = f"{'would have been' if is_shadow and action != 'allow' else 'was'} {_DONE[action]}"
    because = f", as {row['category']}" if row.get("category") else ""
    yield "Outcome", f"{what} {done}{because}."
    yield "Rule", _rule(row)
    if row.get("rule"):
        yield "Text", _text(row)
    yield "Picture", _picture(row)
    if action in ("steer", "refuse"):
        who = "The user" if action == "refuse" else "The model"
        heading = f"{who} {'would have been' if is_shadow else 'was'} told"
        heading += ", in general terms" * (action == "refuse" and "prompt" not in row)
        yield heading, row.get("message") or "This row does not hold the message."


def _rule(row: Row) -> str:
    if not (rule := row.get("rule")):
        return "No score reached a threshold." if row["scores"] else "Nothing needed a score."
    if rule in _RULES:
        return _RULES[rule]
    section, *keys = rule.split(".")
    if section in ("always_refuse", "always_allow"):
        return f"It holds phrase {int(keys[0]) + 1} of the policy's {section}."
    if section not in ("thresholds", "signals", "replies"):
        return f"The gate could not read it ({rule})."
    name, levels = keys[0], row["thresholds"].get(keys[0])
    is_possible = keys[-1] == "possible"
    score = row["scores"].get(f"possible_{name}" if is_possible else name)
    if score is None or levels is None:
        return f"The rule was {rule}."
    if isinstance(levels, dict):
        levels = levels.get(keys[-1], min(levels.values()))
    said = f"Its {name} score was {score:.3f}, and the threshold was {levels} ({rule})."
    if is_possible:
        return f"{said} It was not plainly asked for, but the model might have answered it."
    return f"{said} The reply was to be checked." if rule == CHECKED_EMERGENCY else said


def _text(row: Row) -> str:
    by = row.get("decided_by", {})
    source = _SOURCES.get(by.get("source", "reply" if row.get("stage") == "reply" else "user"))
    if back := by.get("turns_back"):
        source = f"The user's message {back} turn{'s' * (back > 1)} before the latest"
    if not by.get("source"):
        source = "The request" if row.get("stage") != "reply" else source
    whole = "\n".join(row.get("reply", ())) or row.get("prompt")
    if text := by.get("text") or (whole if by.get("source") in (None, "user", "reply") else ""):
        return f"{source}: “{text[:1000]}{'…' * (len(text) > 1000)}”"
    return f"{source}." if "prompt" in row else f"{source}. Its words are not kept (--log-prompts)."


def _picture(row: Row) -> str:
    count, place = row.get("images_seen", 0), row.get("decided_by", {}).get("image")
    if not count:
        return "There was none."
    which = f"Image {place + 1} of {count}" if place is not None and count > 1 else "The image"
    if kind := row.get("picture"):
        return f"{which} was seen as: {kind.replace('_', ' ')}."
    if place is not None:
        return f"{which} was searched for what the request names."
    if row.get("images_unseen"):
        return "The gate could not see one, such as a URL or a file, and took it to show a person."
    return "None decided this."
