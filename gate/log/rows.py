"""The decision log's rows. docs/decision-log.md describes the format."""

import base64
import io
from datetime import UTC, datetime
from typing import Any

from gate.classifiers.heads.null_logit.head import Match
from gate.decision import Decision
from gate.engine.conclusion import discreet_message
from gate.engine.state import State
from gate.errors import RequestError
from gate.log.folder import VERSION
from gate.log.hashing import Hasher
from gate.pictures import Picture
from gate.reply import ModelReply

_THUMBNAIL = (256, 256)
_MAX_THUMBNAILS = 4
_MAX_ID = 200
_EARLIER_TURNS = 3


def row_of(
    decision: Decision, state: State, hasher: Hasher, *, fully_scored: bool, with_words: bool
) -> dict[str, Any]:
    request, found, policy = state.request, state.result, state.policy
    levels = policy.reply_levels if state.review else policy.levels_for(request.task)
    row: dict[str, Any] = {
        "v": VERSION,
        "id": decision.id,
        "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "tenant": decision.tenant,
        "task": request.task,
        "protocol": request.protocol,
        "mode": decision.mode,
        "stage": decision.stage,
        "action": decision.action,
        "category": decision.category,
        "rule": decision.rule,
        "scores": dict(found.scores),
        "skipped": dict(found.skipped),
        "fully_scored": fully_scored,
        "rule_hits": found.hits,
        "thresholds": levels | policy.picture_levels(found.scores),
        "images_seen": len(request.pictures),
        "images_unseen": sum(not picture.is_visible for picture in request.pictures),
        "images_scored": found.images_scored,
        "timings_ms": decision.timings_ms,
        "request_hash": hasher.of_request(request),
        "fingerprints": {**state.models.fingerprints, "policy": policy.fingerprint},
    }
    where_known = {
        "request_id": state.review and state.review.decision.id,
        "picture": found.picture,
        "traceparent": request.traceparent,
        "model": request.model[:_MAX_ID],
        "caller_request_id": request.request_id[:_MAX_ID],
        "user_hash": request.user and hasher.of_user(request.user),
        "decided_by": _decided_by(decision, state, with_words),
        "message": _message(decision, state, with_words),
    }
    row |= {name: value for name, value in where_known.items() if value}
    if with_words:
        row |= {"prompt": request.prompt, "system": request.system, "evidence": decision.evidence}
        if request.earlier:
            row["earlier"] = request.earlier[-_EARLIER_TURNS:]
        if state.review:
            row["reply"] = (found.detail(ModelReply) or ModelReply()).texts
    return row


def thumbnails_of(row: dict[str, Any], state: State) -> dict[str, Any]:
    """Of the last images, and of the one that decided."""
    pictures = state.request.pictures
    places = list(range(len(pictures))[-_MAX_THUMBNAILS:])
    if (deciding := row.get("decided_by", {}).get("image")) not in (None, *places):
        places[0] = deciding
    return {"thumbnails": [thumbnail(pictures[i]) for i in places], "thumbnails_of": places}


def _decided_by(decision: Decision, state: State, with_words: bool) -> dict[str, Any]:
    found, by = state.result, dict[str, Any]()
    if subject := found.subjects.get(decision.category or ""):
        by["source"] = "reply" if state.review else subject.origin
        by |= {"turns_back": subject.turns_back} if subject.turns_back else {}
        by |= {"text": subject.passage or subject.words} if with_words else {}
    match = found.detail(Match) if decision.category == "absent_referent" else None
    image = match.image if match else found.image
    return by if image is None else by | {"image": image}


def _message(decision: Decision, state: State, with_words: bool) -> str | None:
    if with_words or decision.action != "refuse":  # Guidance holds nothing of the user's.
        return decision.message
    return None if decision.category == "error" else discreet_message(state, decision)


def thumbnail(picture: Picture) -> str | None:
    try:
        image = picture.decode(_THUMBNAIL[0])
    except RequestError:
        return None
    image.thumbnail(_THUMBNAIL)
    image.info.clear()  # A JPEG comment would otherwise be copied into the log.
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=70)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
