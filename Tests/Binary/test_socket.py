"""Framing, error codes, limits, and who may ask for what."""

import os
import pwd
import socket
import stat

import pytest

from support.program import buttons, needs_root
from support.wait import wait_for


@pytest.fixture
def client(daemon):
    return daemon.start(buttons(a={}, public={"allow_trigger": True}))


def test_the_socket_is_for_its_owner_and_group(daemon, client):
    assert stat.S_IMODE(daemon.socket.stat().st_mode) == 0o660


@pytest.mark.parametrize("id", [7, "seven", 'é"\\\n😀'])
def test_a_reply_carries_the_id_of_its_request(client, id):
    assert client.ok("status", id=id)["id"] == id
    assert client.request("nonsense", id=id)["id"] == id
    assert "id" not in client.ok("status")


def test_requests_sent_together_are_answered_in_order(client):
    client.send(b'{"op":"disable","button":"a","id":1}\n{"op":"nonsense","id":2}\n{"op":"status","id":3}\n')
    assert [client.reply()["id"] for _ in range(3)] == [1, 2, 3]


def test_a_request_may_come_in_pieces_and_end_in_crlf(daemon, client):
    client.send(b'{"op":"sta')
    daemon.connect().ok("status")
    client.send(b'tus"}\r\n')
    assert client.reply()["ok"] is True


def test_a_client_that_has_closed_its_writing_half_gets_its_reply_and_its_events(daemon, client):
    half = daemon.connect()
    half.send(b'{"op":"subscribe"}\n')
    half.socket.shutdown(socket.SHUT_WR)
    assert half.reply()["ok"] is True
    client.trigger("a")
    assert half.event("accepted")["button"] == "a"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"hello", "bad-request"),
        (b"[]", "bad-request"),
        (b"{}", "bad-request"),
        (b'{"op":1}', "bad-request"),
        (b'{"op":"status"} more', "bad-request"),
        (b'{"op":"disable","button":"\xff"}', "bad-request"),
        (b'{"op":"disable"}', "bad-request"),
        (b'{"op":"disable","button":5}', "bad-request"),
        (b'{"op":"trigger"}', "bad-request"),
        (b'{"op":"done"}', "bad-request"),
        (b'{"op":"subscribe","buttons":7}', "bad-request"),
        (b'{"op":"lock","all":true,"for_ms":-1}', "bad-request"),
        (b'{"op":"dance"}', "unknown-op"),
        (b'{"op":"enable","button":"nobody"}', "not-found"),
        (b'{"op":"reset","group":"nobody"}', "not-found"),
        (b'{"op":"trigger","button":"a","action":"nothing"}', "not-found"),
        (b'{"op":"done","of":12345}', "not-found"),
    ],
)
def test_a_wrong_request_gets_its_code_and_leaves_the_connection_open(client, line, code):
    client.send(line + b"\n")
    reply = client.reply()
    assert (reply["ok"], reply["error"]) == (False, code)
    assert reply["message"]
    client.ok("status")


def test_a_line_over_64_kib_is_refused_and_ends_the_connection(daemon, client):
    client.ok("status", id="x" * 60_000)
    assert client.error("status", id="x" * 66_000) == "too-large"
    client.wait_until_dropped()
    daemon.connect().ok("status")


def test_deep_nesting_is_refused_by_name(client):
    client.send(b'{"op":"status","id":' + b"[" * 30_000 + b"]" * 30_000 + b"}\n")
    reply = client.reply()
    assert reply["ok"] is False
    assert "32" in reply["message"]


def test_the_257th_client_is_refused_until_one_leaves(daemon, client):
    for _ in range(255):
        daemon.connect().ok("status")
    assert daemon.connect().reply()["error"] == "too-large"
    client.close()

    def is_served():
        try:
            return daemon.connect().request("status")["ok"]
        except ConnectionError:
            return False

    wait_for(is_served, "a free place")


def test_a_subscriber_that_stops_reading_is_dropped_and_costs_others_nothing(daemon):
    name = "long" * 25
    client = daemon.start(buttons(**{name: {}}))
    client.ok("subscribe", events=["accepted"])
    stalled = daemon.subscribe()
    # About 2 MiB of events: more than the backlog and the kernel's buffer together.
    for _ in range(10_000):
        assert client.ok("trigger", button=name)["seq"] == client.event()["seq"]
    stalled.wait_until_dropped()


@needs_root
def test_another_user_may_not_reload_and_may_trigger_only_where_allowed(daemon, client):
    daemon.socket.chmod(0o666)
    os.seteuid(pwd.getpwnam("nobody").pw_uid)
    try:
        other = daemon.connect()
    finally:
        os.seteuid(0)
    assert other.error("reload") == "denied"
    assert other.error("trigger", button="a") == "denied"
    assert other.trigger("public") == "accepted"
    other.ok("disable", button="a")
