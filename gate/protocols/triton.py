"""KServe v2 inference, as Triton serves it: tensors in JSON, or in binary after it."""

import re
import struct
from collections.abc import Iterator
from dataclasses import replace

from gate.errors import RequestError, RequestTooLargeError, UnscoredRouteError
from gate.pictures import Picture, looks_like_an_image
from gate.protocols.base import Incoming
from gate.protocols.conversation import Conversation
from gate.protocols.localizer import MAX_LABELS, Localizer, LocalizerCall
from gate.protocols.node import Node

HEADER_LENGTH = "inference-header-content-length"

_TOKEN_IDS = re.compile(r"(input|token)_?ids", re.IGNORECASE)
_LENGTH = struct.Struct("<I")


class Triton(Localizer):
    name = "triton"
    paths = "/v2/models/[^/]+(/versions/[^/]+)?/infer$"
    routed_headers = (HEADER_LENGTH,)

    def read(self, incoming: Incoming) -> LocalizerCall:
        prompt, image = self.endpoint.prompt, self.endpoint.image
        if not (prompt and image):
            raise UnscoredRouteError(
                "To score it, name the model's prompt and image tensors under the policy's "
                "endpoints."
            )
        tensors, conversation = _tensors(incoming), Conversation(incoming.limits)
        for name, (tensor, _) in tensors.items():
            if _TOKEN_IDS.search(name):
                raise _not_text(tensor)
        if prompt not in tensors:
            raise RequestError(f"The input {prompt} is required.", param="inputs")
        if (texts := _elements(*tensors[prompt])) is None:
            raise _not_text(tensors[prompt][0])
        if image in tensors:
            _read_images(image, *tensors[image], conversation)
        try:
            labels = [text.decode() for text in texts]
        except UnicodeDecodeError:
            raise _not_text(tensors[prompt][0]) from None
        return LocalizerCall(self._request(labels, conversation), self)


def _tensors(incoming: Incoming) -> dict[str, tuple[Node, memoryview | None]]:
    """Each input by name, with its binary data if it has any."""
    stated = incoming.headers.get(HEADER_LENGTH, str(len(incoming.body)))
    if not re.fullmatch("[0-9]{1,12}", stated) or not 0 < int(stated) <= len(incoming.body):
        raise RequestError(
            "The body must start with JSON of Inference-Header-Content-Length bytes."
        )
    head, rest = incoming.body[: int(stated)], memoryview(incoming.body)[int(stated) :]
    tensors: dict[str, tuple[Node, memoryview | None]] = {}
    for tensor in replace(incoming, body=head).json()["inputs"].required():
        name, size = tensor["name"].required().text, tensor["parameters"]["binary_data_size"]
        is_binary = size.value is not None
        if name in tensors or (is_binary and tensor["data"]):
            raise tensor.error("is given twice", code="ambiguous_request")
        length = size.count(0, least=0, most=len(rest))
        tensors[name], rest = (tensor, rest[:length] if is_binary else None), rest[length:]
    if rest:
        raise RequestError("The body has bytes that belong to no input.", code="ambiguous_request")
    return tensors


def _elements(tensor: Node, binary: memoryview | None) -> list[bytes] | None:
    """Of a BYTES tensor whose data is in the request."""
    if tensor["datatype"].text != "BYTES" or tensor["parameters"]["shared_memory_region"]:
        return None
    if binary is None:
        return [each.text.encode(errors="replace") for each in _flat(tensor["data"])]
    elements: list[bytes] = []
    while binary:
        if len(binary) < 4 or (end := 4 + _LENGTH.unpack_from(binary)[0]) > len(binary):
            raise tensor.error("has an element that is cut off")
        if len(elements) == MAX_LABELS:
            raise RequestTooLargeError(f"{tensor.path} has more than {MAX_LABELS:,} elements.")
        elements.append(bytes(binary[4:end]))
        binary = binary[end:]
    return elements


def _flat(data: Node) -> Iterator[Node]:
    for item in data:
        yield from _flat(item) if isinstance(item.value, list) else (item,)


def _read_images(
    name: str, tensor: Node, binary: memoryview | None, conversation: Conversation
) -> None:
    """Pixels are scaled in each model's own way, so only a file can be looked at."""
    files = _elements(tensor, binary)
    if binary and tensor["datatype"].text == "UINT8" and looks_like_an_image(bytes(binary[:16])):
        files = [bytes(binary)]
    if files is None:
        conversation.unseen(name)
    for file in files or ():
        if file.isascii():
            conversation.show(name, file.decode())
        else:
            conversation.add(Picture(name, file))


def _not_text(tensor: Node) -> RequestError:
    problem = "stands for the prompt, but is not UTF-8 text in a BYTES tensor"
    return tensor.error(problem, code="ambiguous_request")
