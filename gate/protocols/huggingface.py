"""Hugging Face's zero-shot object detection."""

import re
from collections.abc import Iterator

from gate.errors import RequestError, UnscoredRouteError
from gate.pictures import Picture
from gate.protocols.base import Incoming
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import Localizer, LocalizerCall
from gate.protocols.node import Node

_LABELS = ("candidate_labels", "text_queries")
# By name, or with one of its letters written as an escape.
_MAY_HOLD_LABELS = re.compile(rb"candidate_labels|text_queries|\\u00[5-7]")


class HuggingFaceDetection(Localizer):
    name = "huggingface"
    paths = "^(/predict|(/hf-inference)?/models/[^:]+)?$"

    def read(self, incoming: Incoming) -> LocalizerCall:
        conversation = Conversation(incoming.limits)
        labels = [
            part for key in _LABELS for text in incoming.in_query(key) for part in text.split(",")
        ]
        if not (labels or _MAY_HOLD_LABELS.search(incoming.body)):
            raise UnscoredRouteError  # These paths serve every other task too.
        if incoming.body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
            body = incoming.json()
            inputs = list(body["inputs"].each())
            holders = [body, body["parameters"], *(i for i in inputs if isinstance(i.value, dict))]
            in_body = list(_labels(holders))
            if labels and in_body:
                message = "The labels are in both the query and the body. Send them once."
                raise RequestError(message, code="ambiguous_request")
            labels += in_body
            for each in inputs if labels else ():
                conversation.show(each.path, (each if each.is_text else each["image"]).text)
        elif labels:
            conversation.add(Picture("body", incoming.body))
        if not labels:
            raise UnscoredRouteError
        return LocalizerCall(self._request(labels, conversation), self)

    def routed_query(self) -> tuple[str, ...]:
        return _LABELS


def _labels(holders: list[Node]) -> Iterator[str]:
    for holder in holders:
        for key in _LABELS:
            if (given := holder[key]).is_text:  # The server splits this, and not a list's items.
                yield from given.text.split(",")
            else:
                yield from (label.text for entry in given for label in entry.each())
