"""Crowds of bad clients, beside one that must get every event."""

import socket
from collections import deque
from contextlib import ExitStack, closing, contextmanager, suppress

from support.client import Client
from support.faults import in_background, scaled
from support.recovery import Subject, can_judge_memory, keyed
from support.wait import wait_for

# It makes each event about 1 KiB.
NAME = "long" * 225
BUTTONS = keyed(**{NAME: {}})
LAST_WORDS = [
    b"",
    b'{"op":"sta',
    b'{"op":"subscribe","ack":true}\n',
    b'{"op":"lock","button":"probe"}\n',
    b'{"op":"status"}\n',
    b"nonsense\n",
]


@contextmanager
def witness(daemon):
    with closing(Client(daemon.socket)) as client:
        client.ok("subscribe", buttons=[NAME], events=["accepted"])

        def trigger():
            assert client.ok("trigger", button=NAME)["seq"] == client.event()["seq"]

        with in_background(trigger):
            yield


def test_100_000_hang_ups(daemon):
    subject = Subject(daemon, BUTTONS)
    with witness(daemon):
        for index in range(scaled(100_000)):
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(str(daemon.socket))
                # The daemon may have turned it away already, as one too many.
                with suppress(BrokenPipeError):
                    client.sendall(LAST_WORDS[index % len(LAST_WORDS)])
    # Connections are taken in order, so this one's reply comes after all the others were.
    wait_for(lambda: is_served(daemon), "a free place")
    wait_for(lambda: subject.client.button("probe")["ready"], "the locks to go")
    subject.assert_recovered()


def is_served(daemon):
    with closing(Client(daemon.socket)) as client, suppress(ConnectionError):
        return client.request("status")["ok"]


def test_250_subscribers_that_stall_together_are_all_dropped(daemon):
    subject = Subject(daemon, BUTTONS)
    with witness(daemon), ExitStack() as stack:
        count = scaled(250)
        for _ in range(count):
            stack.enter_context(closing(Client(daemon.socket))).ok("subscribe")
        wait_for(lambda: daemon.log().count("limit of 1 MiB") == count, "all to be dropped")
    subject.assert_recovered()


def test_a_subscriber_that_always_lags_loses_nothing_and_costs_no_more_than_its_backlog(daemon):
    subject = Subject(daemon, BUTTONS)
    with closing(Client(daemon.socket)) as slow:
        slow.ok("subscribe", buttons=[NAME], events=["accepted"])
        # More than the kernel holds, and well under the limit.
        unread = deque(subject.client.ok("trigger", button=NAME)["seq"] for _ in range(600))
        for _ in range(scaled(20_000)):
            unread.append(subject.client.ok("trigger", button=NAME)["seq"])
            assert slow.event()["seq"] == unread.popleft()
        assert not can_judge_memory() or subject.memory() < 12 * 1024
    subject.assert_recovered()
