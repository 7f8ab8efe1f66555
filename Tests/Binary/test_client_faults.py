"""Clients that misbehave cost a well-behaved one nothing."""

import json
import socket
from contextlib import closing

import pytest

from support.client import Client
from support.faults import assert_no_spin
from support.recovery import Subject, keyed


@pytest.fixture
def subject(daemon):
    subject = Subject(daemon, keyed(a={}, slow={"run": ["sleep", "600"]}))
    subject.client.ok("subscribe", buttons=["a"], events=["accepted"])
    return subject


def assert_an_event_arrives(client):
    assert client.ok("trigger", button="a")["seq"] == client.event()["seq"]


def test_a_request_sent_a_byte_at_a_time_holds_nobody_up(subject):
    with closing(Client(subject.daemon.socket)) as slow:
        for byte in json.dumps({"op": "status", "id": "pâté 🍰"}, ensure_ascii=False).encode():
            slow.send(bytes([byte]))
            assert_an_event_arrives(subject.client)
        slow.send(b"\n")
        assert slow.reply()["id"] == "pâté 🍰"
    subject.assert_recovered()


@pytest.mark.parametrize("half", [socket.SHUT_WR, socket.SHUT_RD, socket.SHUT_RDWR], ids=["writing", "reading", "both"])
def test_a_subscriber_that_closes_half_causes_no_spin(subject, half):
    with closing(Client(subject.daemon.socket)) as client:
        client.ok("subscribe")
        client.socket.shutdown(half)
        assert_an_event_arrives(subject.client)
        assert_no_spin(subject, 0.4)
    subject.assert_recovered()


def test_a_client_that_hangs_up_before_its_replies_is_still_obeyed(subject):
    subject.client.trigger("slow")
    with closing(Client(subject.daemon.socket)) as client:
        client.send(b'{"op":"reset","button":"slow"}\n{"op":"reload"}\n{"op":"trigger","button":"a"}\n{"op":"sta')
    subject.client.event("accepted", button="a")
    subject.assert_recovered()
