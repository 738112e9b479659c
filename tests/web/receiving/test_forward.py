import contextlib
import gzip
import hashlib
import socket
import ssl
import threading

import msgpack
import pytest
import sqlalchemy as sa

from ingest.collectors.forward import pong
from tests.support.sites import eventually
from tests.web.receiving.support import CAPTURES, SOURCES, assert_has_the_incident, logged, texts
from web.receiving import forward

SECOND = 1_773_489_600
ENTRIES = [[msgpack.ExtType(0, SECOND.to_bytes(4) + (n * 10**6).to_bytes(4)), {"log": f"line {n}"}] for n in (1, 2)]
PACKED = b"".join(map(msgpack.packb, ENTRIES))
MESSAGE = msgpack.packb(["app", ENTRIES, {"chunk": "one"}])


class Peer:
    def __init__(self, listening, tls=None):
        self.socket = socket.create_connection(("127.0.0.1", listening.port), timeout=30)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.replies = msgpack.Unpacker()

    def ask(self, message=b""):
        """Gives the next reply, or None if the server closes."""
        with contextlib.suppress(ConnectionError):
            self.socket.sendall(message)
            while (reply := next(self.replies, None)) is None and (data := self.socket.recv(4096)):
                self.replies.feed(data)
            return reply
        return None

    def log_in(self, key):
        nonce = self.ask()[1]["nonce"]
        digest = hashlib.sha512(b"salt" + b"node-1" + nonce + key).hexdigest()
        return self.ask(msgpack.packb(["PING", "node-1", "salt", digest, "", ""])), nonce


def refusals(site):
    return dict(site.services.intake.refusals)


@pytest.mark.parametrize("name", ["default", "ack", "gzip", "time_as_integer", "nometadata"])
def test_a_capture_is_stored_once_as_it_was_logged(site, open_forward, name):
    peer, capture = Peer(open_forward()), (CAPTURES / f"forward-{name}.api.bin").read_bytes()
    for _ in range(2):
        peer.socket.sendall(capture)
    peer.socket.shutdown(socket.SHUT_WR)
    replies = b"".join(iter(lambda: peer.socket.recv(4096), b""))
    assert replies == ((CAPTURES / "forward-ack.api.reply").read_bytes() * 2 if name == "ack" else b"")
    lines = site.lines(cluster="edge", pod=SOURCES["api"].pod)
    assert [(line["stream"], line["text"]) for line in lines] == [line[1:] for line in logged(SOURCES["api"])]
    assert lines[0]["time"] == "2026-03-14T09:26:53.123457Z"
    assert_has_the_incident(site, SOURCES["api"])


def test_the_captured_handshake_is_accepted_only_with_its_key_and_nonce():
    stream = msgpack.Unpacker()
    stream.feed(capture := (CAPTURES / "forward-sharedkey-ack.api.bin").read_bytes())
    stream.skip()
    ping = capture[: stream.tell()]
    assert pong(ping, b"0123456789abcdef", "example-key")[1] == ""
    assert pong(ping, b"0123456789abcdeX", "example-key")[1] == "the shared key is wrong"
    assert pong(ping, b"0123456789abcdef", "other-key")[1] == "the shared key is wrong"


def test_every_mode_is_acknowledged_once_it_is_stored(site, open_forward):
    peer = Peer(open_forward())
    members = b"".join(gzip.compress(msgpack.packb(entry)) for entry in ENTRIES)
    modes = {
        "message": [["message", *entry, {"chunk": f"id {index}"}] for index, entry in enumerate(ENTRIES)],
        "metadata": [["metadata", [time, {}], record, {"chunk": "a"}] for time, record in ENTRIES],
        "forward": [["forward", ENTRIES, {"chunk": "b"}]],
        "packed": [["packed", PACKED, {"chunk": "c", "compressed": "text"}]],
        "compressed": [["compressed", members, {"chunk": "d", "compressed": "gzip"}]],
    }
    for tag, messages in modes.items():
        for message in messages * 2:
            # Fluentd sends packed entries as a string, and nil as a heartbeat.
            packed = b"\xc0" + msgpack.packb(message, use_bin_type=tag != "packed")
            assert peer.ask(packed) == {"ack": message[-1]["chunk"]}
        assert texts(site, workload=tag) == ["line 1", "line 2"]


def test_a_message_may_arrive_a_byte_at_a_time(site, open_forward):
    peer = Peer(open_forward())
    peer.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in MESSAGE:
        peer.socket.sendall(bytes([byte]))
    assert peer.ask() == {"ack": "one"}


def test_a_line_logged_twice_in_one_second_is_stored_twice(site, open_forward):
    peer, tick = Peer(open_forward()), ["app", SECOND, {"log": "tick"}]
    for total in (3, 6):
        peer.socket.sendall(msgpack.packb(tick) * 3)
        eventually(lambda total=total: len(texts(site)) == total, 10)
    for chunk in ("a", "b", "b"):
        assert peer.ask(msgpack.packb([*tick, {"chunk": chunk}])) == {"ack": chunk}
    assert texts(site) == ["tick"] * 8


def test_what_cannot_be_read_is_counted_and_what_came_before_it_is_kept(site, open_forward):
    listening = open_forward()
    broken = [["app"], [7, ENTRIES], ["app", 5], ["app", b"junk", {"chunk": "x", "compressed": "gzip"}]]
    for number, junk in enumerate([b"GET / HTTP/1.1\r\n", b"\x92\xc1", b"\x91" * 5000, *map(msgpack.packb, broken)], 1):
        assert Peer(listening).ask(msgpack.packb(["app", SECOND, {"log": "kept"}]) + junk) is None
        assert (refusals(site), len(texts(site))) == ({"bad_request": number}, number)


def test_metrics_are_acknowledged_but_not_stored(site, open_forward):
    assert Peer(open_forward()).ask(msgpack.packb(["m", b"\x80", {"chunk": "a", "fluent_signal": 1}])) == {"ack": "a"}
    assert (texts(site), refusals(site)) == ([], {"bad_request": 1})


def test_an_outage_gives_no_ack_and_the_resend_is_stored(site, open_forward):
    listening = open_forward()
    with site.engine.begin() as connection:
        connection.execute(sa.text("ALTER TABLE digests RENAME TO away"))
    assert Peer(listening).ask(MESSAGE) is None
    with site.engine.begin() as connection:
        connection.execute(sa.text("ALTER TABLE away RENAME TO digests"))
    assert Peer(listening).ask(MESSAGE) == {"ack": "one"}
    assert (texts(site), refusals(site)) == (["line 1", "line 2"], {"unavailable": 1})


def test_the_memory_budget_is_shared_with_http(site, open_forward):
    listening = open_forward()
    with site.services.intake.budget.share() as other:
        other.resize(2**30)
        assert Peer(listening).ask(MESSAGE) is None
    assert Peer(listening).ask(MESSAGE) == {"ack": "one"}
    assert refusals(site) == {"unavailable": 1}


def test_a_message_past_the_limit_is_refused(site, open_forward, monkeypatch):
    monkeypatch.setattr(forward, "MAX_BODY_BYTES", 2**20)
    assert Peer(open_forward()).ask(msgpack.packb(["app", PACKED * 50_000, {"chunk": "a"}])) is None
    assert (texts(site), refusals(site)) == ([], {"too_large": 1})


def test_a_stalled_sender_is_dropped_but_an_idle_one_is_not(site, open_forward, monkeypatch):
    monkeypatch.setattr(forward, "STALL_SECONDS", 0.2)
    listening = open_forward()
    idle = Peer(listening)
    assert Peer(listening).ask(MESSAGE[:-3]) is None
    silent = Peer(open_forward("key"))
    assert (silent.ask()[0], silent.ask()) == ("HELO", None)
    assert idle.ask(MESSAGE) == {"ack": "one"}
    assert refusals(site) == {"stalled": 2}


def test_only_the_shared_key_opens_the_port_over_tls(site, open_forward, certificate):
    own, trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context(cafile=certificate[0])
    own.load_cert_chain(*certificate)
    listening = open_forward("secret", own)
    assert Peer(listening, trusting).log_in(b"guess")[0][:3] == ["PONG", False, "the shared key is wrong"]
    keyless = Peer(listening, trusting)
    assert (keyless.ask(MESSAGE)[0], keyless.ask()[:2], keyless.ask()) == ("HELO", ["PONG", False], None)
    assert (texts(site), refusals(site)) == ([], {"unauthorized": 2})
    peer = Peer(listening, trusting)
    (_, accepted, _, host, proof), nonce = peer.log_in(b"secret")
    assert (accepted, proof) == (True, hashlib.sha512(b"salt" + host.encode() + nonce + b"secret").hexdigest())
    assert peer.ask(MESSAGE) == {"ack": "one"}


def test_shutting_down_lets_the_message_under_way_finish(site, open_forward):
    listening = open_forward()
    idle, busy = Peer(listening), Peer(listening)
    for peer, rest in ((idle, b""), (busy, MESSAGE[:20])):
        assert peer.ask(msgpack.packb(["app", [], {"chunk": "first"}]) + rest) == {"ack": "first"}
    closing = threading.Thread(target=listening.close)
    closing.start()
    assert idle.ask() is None
    assert (busy.ask(MESSAGE[20:]), busy.ask()) == ({"ack": "one"}, None)
    closing.join()
    assert texts(site) == ["line 1", "line 2"]
