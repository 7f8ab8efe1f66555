"""A thousand presses on commands."""

from collections import Counter

import pytest

from support.faults import run_to_end, scaled
from support.processes import children
from support.recovery import Subject, keyed
from support.wait import wait_for

LONG = ["sleep", "600"]


@pytest.mark.parametrize(
    ("while_busy", "buttons", "accepted", "running"),
    [
        ("reject", 1, 1, 1),
        ("queue", 1, 9, 1),
        ("parallel", 1, 8, 8),
        ("parallel", 20, 128, 128),
        ("restart", 1, 1000, 1),
    ],
)
def test_a_thousand_presses_on_a_long_command(daemon, while_busy, buttons, accepted, running):
    names = [f"b{index}" for index in range(buttons)]
    subject = Subject(daemon, keyed(**dict.fromkeys(names, {"run": LONG, "while_busy": while_busy})))
    client = subject.client
    client.ok("subscribe", buttons=names, events=["finished"])
    verdicts = Counter(client.trigger(names[index % buttons]) for index in range(1000))
    assert verdicts == Counter(accepted=accepted, busy=1000 - accepted)
    wait_for(lambda: len(children(subject.pid)) == running, f"{running} commands")
    for name in names:
        client.ok("reset", button=name)
    assert len({client.event(outcome="cancelled")["of"] for _ in range(accepted)}) == accepted
    subject.assert_recovered()


@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"run": "echo out; printf err >&2"}, "ok"),
        ({"run": ["/no/such/program"]}, "failed"),
        ({"run": ["true"], "directory": "/no/such/folder"}, "failed"),
        ({"run": LONG, "timeout": "1ms"}, "timeout"),
        ({"run": "sleep 1 &"}, "ok"),
    ],
    ids=["succeed", "are missing", "cannot be spawned", "time out", "leave a child"],
)
def test_500_commands_that(daemon, settings, outcome):
    subject = Subject(daemon, keyed(a=settings))
    subject.client.ok("subscribe", events=["finished"])
    for _ in range(scaled(500)):
        assert run_to_end(subject.client, "a")["outcome"] == outcome
    subject.assert_recovered()
