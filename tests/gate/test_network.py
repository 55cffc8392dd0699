"""TLS, the egress proxy and fetched images, all against servers on loopback."""

import select
import socket
import ssl

import pytest
import trustme
from yarl import URL

from gate import GateError, Network
from gate.asgi.fetching import ImageHosts
from tests.support import (
    AUTISM,
    CHAT,
    DESCRIBE,
    GATE,
    Upstream,
    cat,
    chat,
    run,
    serving_gate,
    user,
)


def tunnel(handler):
    host, port = handler.path.rsplit(":", 1)
    with socket.create_connection((host, int(port))) as onward:
        handler.start([])
        ends = {handler.connection: onward, onward: handler.connection}
        while data := (source := select.select(list(ends), [], [])[0][0]).recv(1 << 16):
            ends[source].sendall(data)
    handler.close_connection = True


def test_tls_on_both_sides_with_a_client_certificate_and_a_proxy(tmp_path):
    authority, pem = trustme.CA(), tmp_path / "both.pem"
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    strict, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    strict.load_cert_chain(pem)
    strict.verify_mode = ssl.CERT_REQUIRED
    for context in (strict, trusting):
        authority.configure_trust(context)

    with Upstream(strict) as upstream, Upstream() as proxy:
        proxy.behaviour = tunnel
        arguments = ("--upstream", upstream.url, "--tls-cert", pem, "--upstream-cert", pem)
        with serving_gate(tmp_path, *arguments, tls=trusting) as server:
            reply = server.call(CHAT, chat(DESCRIBE))
        assert (reply.status, b"--upstream-ca" in reply.body) == (502, True)

        arguments += ("--upstream-ca", tmp_path / "ca.pem")
        env = {
            "GATE_UPSTREAM_PROXY": proxy.url.replace("//", "//me:hush@"),
            "no_proxy": "a.invalid",
        }
        with serving_gate(tmp_path, *arguments, tls=trusting, env=env) as server:
            assert server.call(CHAT, chat(DESCRIBE)).json() == {"from": "upstream"}
            assert "hush" not in server.output.read_text()
    [connect] = proxy.received
    assert connect.path == upstream.url.removeprefix("https://")
    assert "proxy-authorization" in connect.headers
    assert "proxy-authorization" not in upstream.received[0].headers


@pytest.mark.parametrize("option", ["--tls-cert", "--upstream-ca", "--upstream-cert", "--tls-key"])
def test_a_wrong_certificate_is_one_clear_line(tmp_path, option):
    (tmp_path / "wrong.pem").write_text("Not PEM.")
    result = run(*GATE, "serve", option, "wrong.pem", cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert option in result.stderr


def test_hosts_in_no_proxy_are_reached_directly(monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost,.inside.invalid")
    network = Network(proxy="http://127.0.0.1:1")
    assert network.proxy_for(URL("http://a.inside.invalid")) is None
    assert network.proxy_for(URL("http://outside.invalid")) == network.proxy


@pytest.mark.parametrize(
    ("url", "is_allowed"),
    [
        ("https://cdn.invalid/a.jpg", True),
        ("HTTP://CDN.invalid/a.jpg", True),
        ("https://eu.files.invalid/a.jpg", True),
        ("https://cdn.invalid:8443/a.jpg", False),
        ("https://cdn.invalid.other.invalid/a.jpg", False),
        ("https://otherfiles.invalid/a.jpg", False),
        ("https://cdn.invalid@other.invalid/a.jpg", False),
        ("https://other.invalid\\@cdn.invalid/a.jpg", False),
        ("file://cdn.invalid/a.jpg", False),
        ("https://[", False),
    ],
)
def test_only_listed_hosts_are_allowed(url, is_allowed):
    assert bool(ImageHosts(["cdn.invalid", "*.files.invalid"]).allowed(url)) == is_allowed


@pytest.mark.parametrize("pattern", ["*", "https://cdn.invalid", ""])
def test_a_pattern_must_name_a_host(pattern):
    with pytest.raises(GateError, match="--allow-image-host"):
        ImageHosts([pattern])


def test_images_are_fetched_from_listed_hosts_alone_and_each_hop_is_checked(tmp_path, upstream):
    with Upstream() as listed, Upstream() as unlisted:
        hops = {"/hop": "/cat", "/out": f"{unlisted.url}/cat", "/loop": "/loop"}
        files = {"/cat": cat(), "/large": cat() + bytes(300_000), "/page": b"<html>"}
        listed.behaviour = lambda h: (
            h.reply(b"", 302, [("location", hops[h.path])])
            if h.path in hops
            else h.reply(files[h.path])
        )
        arguments = ("--upstream", upstream.url, "--max-body-bytes", "300000")
        arguments += ("--allow-image-host", listed.url.removeprefix("http://"))
        with serving_gate(tmp_path, *arguments) as server:

            def segment(url):
                body = {"object": "the pizza", "image_url": url}
                return server.call("/v1/segment", body, {"Authorization": "Bearer mine"})

            assert (
                server.call(CHAT, {"messages": [user(DESCRIBE, f"{listed.url}/cat")]}).status == 200
            )
            assert listed.received == []  # Chat looks only where its words would be refused.
            for path, action in (("/cat", "allow"), ("/page", "refuse")):
                reply = server.call(CHAT, {"messages": [user(AUTISM, listed.url + path)]})
                assert reply.headers["x-gate-action"] == action
            assert segment(f"{listed.url}/hop").headers["x-gate-category"] == "absent_referent"
            assert segment(f"{listed.url}/large").status == 413
            for url in (
                f"{unlisted.url}/cat",
                *(listed.url + p for p in ("/out", "/loop", "/page")),
            ):
                row = server.row(segment(url).headers["x-gate-decision-id"])
                assert (row["action"], row["skipped"]["absent_referent"]) == (
                    "allow",
                    "unseen_image",
                )
    assert unlisted.received == []
    assert not any("authorization" in seen.headers for seen in listed.received)
