"""Hugging Face's zero-shot object detection."""

from collections.abc import Iterator

from gate.errors import RequestError, UnscoredRouteError
from gate.pictures import Picture
from gate.protocols.base import Incoming
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import Localizer, LocalizerCall
from gate.protocols.node import Node

_LABELS = ("candidate_labels", "text_queries")


class HuggingFaceDetection(Localizer):
    name = "huggingface"
    paths = "^(/predict|(/hf-inference)?/models/[^:]+)?$"

    def read(self, incoming: Incoming) -> LocalizerCall:
        conversation = Conversation(incoming.limits)
        labels = [text for key in _LABELS for text in incoming.in_query(key)]
        if incoming.body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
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
        if not labels:  # These paths serve every other task too.
            raise UnscoredRouteError
        # The server splits a string of labels, and not the items of a list.
        split = labels[0].split(",") if len(labels) == 1 else labels
        return LocalizerCall(self._request(split, conversation), self)

    def routed_query(self) -> tuple[str, ...]:
        return _LABELS


def _labels(holders: list[Node]) -> Iterator[str]:
    for holder in holders:
        for key in _LABELS:
            for entry in holder[key].each():
                yield from (label.text for label in entry.each())
