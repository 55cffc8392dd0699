"""Reads a multipart form strictly, and writes it again with one field changed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from gate.errors import RequestError, RequestTooLargeError

MAX_PARTS = 256


@dataclass(frozen=True)
class Part:
    name: str
    headers: Sequence[tuple[bytes, bytes]]
    content: bytes

    @property
    def text(self) -> str:
        declared = parse_options_header(dict(self.headers).get(b"content-type"))[1]
        try:
            if declared.get(b"charset", b"utf-8").lower() in (b"utf-8", b"utf8", b"us-ascii"):
                return self.content.decode()
        except UnicodeDecodeError:
            pass
        raise RequestError(f"The field {self.name[:60]!a} must be UTF-8.", param=self.name[:60])


@dataclass(frozen=True)
class Form:
    boundary: bytes
    parts: Sequence[Part]

    def text(self, name: str) -> str | None:
        found = [part for part in self.parts if part.name == name]
        if len(found) > 1:
            raise _invalid(f"the field {name} appears twice")
        return found[0].text if found else None

    def with_text(self, name: str, text: str) -> bytes:
        heading = [(b"content-disposition", f'form-data; name="{name}"'.encode())]
        old = next((part for part in self.parts if part.name == name), Part(name, heading, b""))
        # A client that chose its boundary to match the new text must not gain a part by it.
        content = text.encode().replace(b"\r\n--" + self.boundary, b"\r\n" + self.boundary)
        parts = [replace(old, content=content), *(p for p in self.parts if p is not old)]
        written = (
            b"--%s\r\n%s\r\n%s\r\n"
            % (
                self.boundary,
                b"".join(b"%s: %s\r\n" % h for h in p.headers if h[0] != b"content-length"),
                p.content,
            )
            for p in parts
        )
        return b"".join(written) + b"--%s--\r\n" % self.boundary


@dataclass
class _Collector:
    parts: list[Part] = field(default_factory=list)
    headers: list[tuple[bytes, bytes]] = field(default_factory=list)
    name: bytearray = field(default_factory=bytearray)
    value: bytearray = field(default_factory=bytearray)
    content: bytearray = field(default_factory=bytearray)
    has_ended: bool = False

    def end_header(self) -> None:
        self.headers.append((bytes(self.name).lower(), bytes(self.value)))
        self.name.clear()
        self.value.clear()

    def end_part(self) -> None:
        if len(self.parts) == MAX_PARTS:
            raise RequestTooLargeError(f"The form has more than {MAX_PARTS} parts.")
        self.parts.append(Part(_name(self.headers), self.headers, bytes(self.content)))
        self.headers = []
        self.content.clear()

    def end(self) -> None:
        self.has_ended = True


def is_form(content_type: str) -> bool:
    return content_type.lower().lstrip().startswith("multipart/")


def parse(body: bytes, content_type: str) -> Form:
    found = _Collector()
    try:
        boundary = parse_options_header(content_type)[1].get(b"boundary")
        if not boundary or content_type.lower().count("boundary=") > 1 + boundary.lower().count(
            b"boundary="
        ):
            raise _invalid("Content-Type must name one boundary")
        parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: found.name.extend(data[start:end]),
                "on_header_value": lambda data, start, end: found.value.extend(data[start:end]),
                "on_header_end": found.end_header,
                "on_part_data": lambda data, start, end: found.content.extend(data[start:end]),
                "on_part_end": found.end_part,
                "on_end": found.end,
            },
        )
        parser.write(body)
    except RequestError:
        raise
    except (FormParserError, ValueError):  # Its own message can quote the body.
        raise _invalid("its parts do not follow its boundary") from None
    if not found.has_ended:
        raise _invalid("it has no closing boundary")
    return Form(boundary, found.parts)


def _name(headers: Sequence[tuple[bytes, bytes]]) -> str:
    """Whatever another parser could take for another name, or other content, is an error."""
    found = dict(headers)
    disposition = found.get(b"content-disposition", b"")
    name = parse_options_header(disposition)[1].get(b"name")
    keys = [each.partition(b"=")[0].strip().lower() for each in disposition.split(b";")]
    if name is None or len(found) < len(headers) or sum(k.startswith(b"name") for k in keys) > 1:
        raise _invalid("each part needs one Content-Disposition, with one name")
    if found.get(b"content-transfer-encoding", b"binary").lower() not in (
        b"binary",
        b"7bit",
        b"8bit",
    ):
        raise _invalid("a part has a Content-Transfer-Encoding")
    return name.decode(errors="replace")


def _invalid(cause: str) -> RequestError:
    return RequestError(f"The body is not a valid form: {cause}.", code="invalid_form")
