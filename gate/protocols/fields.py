"""A home-made endpoint, whose prompt and image are in the fields that the policy names."""

from collections.abc import Iterator, Sequence
from typing import Any

from gate.errors import RequestError
from gate.pictures import Picture, looks_like_an_image
from gate.protocols import multipart
from gate.protocols.base import Incoming, read_pairs
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import Localizer, LocalizerCall
from gate.protocols.node import Node


class MappedFields(Localizer):
    name = "fields"

    def read(self, incoming: Incoming) -> LocalizerCall:
        prompt, image = self.endpoint.prompt or "", self.endpoint.image or ""
        conversation = Conversation(incoming.limits)
        for url in incoming.in_query(image):
            conversation.show(image, url)
        in_query, in_body = (
            incoming.in_query(prompt),
            _read_body(incoming, prompt, image, conversation),
        )
        if in_query and in_body:
            message = f"{prompt} is in both the query and the body. Send it once."
            raise RequestError(message, code="ambiguous_request", param=prompt)
        if not (in_query or in_body):
            raise RequestError(f"{prompt} is required.", param=prompt)
        return LocalizerCall(self._request(in_query or in_body, conversation), self)

    def envelope(self, status: int, message: str, code: str, param: str | None) -> dict[str, Any]:
        """`detail` is where a client of FastAPI looks."""
        return {"error": message, "detail": message, "code": code}

    def routed_query(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.endpoint.prompt, self.endpoint.image)))


def _read_body(
    incoming: Incoming, prompt: str, image: str, conversation: Conversation
) -> list[str]:
    body = incoming.body
    if multipart.is_form(incoming.content_type):
        parts = multipart.parse(body, incoming.content_type).parts
        for part in (part for part in parts if part.name == image):
            if part.content.isascii():
                conversation.show(image, part.text)
            else:
                conversation.add(Picture(image, part.content))
        return [part.text for part in parts if part.name == prompt]
    if not body:
        return []
    # curl calls every body a form, unless it is told otherwise.
    if "x-www-form-urlencoded" in incoming.content_type.lower():
        is_json, is_file = body.lstrip().startswith(b"{"), looks_like_an_image(body)
        if not (is_json or is_file):
            pairs = read_pairs(body.decode(errors="replace"))
            for value in (value for key, value in pairs if key == image):
                conversation.show(image, value)
            return [value for key, value in pairs if key == prompt]
        if is_json and any(key == prompt for key, _ in read_pairs(body.decode(errors="replace"))):
            raise RequestError("The body is both JSON and a form.", code="ambiguous_request")
    if looks_like_an_image(body):
        conversation.add(Picture("body", body))
        return []
    content = incoming.json()
    for each in _at(content, image.split(".")):
        if each.is_text:
            conversation.show(each.path, each.text)
        else:
            conversation.unseen(each.path)
    return [each.text for each in _at(content, prompt.split("."))]


def _at(node: Node, keys: Sequence[str]) -> Iterator[Node]:
    """The values at a dotted path. A list stands for each item, unless a number picks one."""
    if isinstance(node.value, list):
        if keys and keys[0].isdecimal():
            items, keys = list(node)[int(keys[0]) :][:1], keys[1:]
        else:
            items = list(node)
        first = items[0].value if items else ""
        while isinstance(first, list) and first:
            first = first[0]
        if not keys and isinstance(first, int | float):  # Pixels, or token ids.
            yield node
            return
        for item in items:
            yield from _at(item, keys)
    elif keys:
        yield from _at(node[keys[0]], keys[1:])
    elif node.value is not None:
        yield node
