"""Keeps an upstream's redirect from leading a client around the gate."""

from dataclasses import replace

from yarl import URL

from gate.errors import UpstreamError
from gate.upstream import UpstreamReply


class RedirectError(UpstreamError):
    code = "upstream_redirect"


def kept_inside(reply: UpstreamReply, path: str, *, may_leave: bool) -> UpstreamReply:
    """`path` is the request's as it was sent, without the upstream's prefix.

    The new location is relative, so it holds under any name or prefix that the client knows the
    gate by. One that `may_leave` can lead to another host, as a file's download does.
    """
    if not (300 <= reply.status < 400 and (location := reply.header(b"location"))):
        return reply
    try:
        asked = URL(reply.url, encoded=True)
        target, prefix = asked.join(URL(location, encoded=True)), asked.raw_path.removesuffix(path)
        is_same_server = (target.host, target.port) == (asked.host, asked.port)
        is_inside = is_same_server and target.raw_path.startswith(f"{prefix}/")
    except ValueError:
        is_inside = False
    if not is_inside:
        if may_leave:
            return reply
        raise RedirectError(
            "The upstream redirected to an address outside its own, where the gate would not see "
            "the request. Give the gate that address as its upstream."
        )
    relative = ("../" * (path.count("/") - 1) or "./") + target.raw_path_qs[len(prefix) + 1 :]
    headers = [each for each in reply.headers if each[0] != b"location"]
    return replace(reply, headers=[*headers, (b"location", relative.encode("latin-1"))])
