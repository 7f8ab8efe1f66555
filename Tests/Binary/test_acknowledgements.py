"""`ack` and `done`."""

import pytest

from support.program import buttons
from support.wait import wait_for


def test_only_a_subscriber_that_promises_to_acknowledge_this_button_is_a_listener(daemon):
    client = daemon.start(buttons(pay={"ack": "forever"}, other={}))
    daemon.subscribe()
    daemon.subscribe(ack=True, buttons=["other"])
    assert client.trigger("pay") == "no-listener"

    app = daemon.subscribe(ack=True, buttons=["pay"])
    assert client.button("pay")["ready"]
    app.close()
    wait_for(lambda: client.button("pay").get("reason") == "no-listener", "the listener to be missed")


@pytest.mark.parametrize(("fields", "outcome"), [({}, "ok"), ({"ok": True}, "ok"), ({"ok": False}, "failed")])
def test_the_button_is_busy_until_done(daemon, fields, outcome):
    app = daemon.start(buttons(pay={"ack": "forever"}))
    app.ok("subscribe", ack=True)
    seq = app.ok("trigger", button="pay")["seq"]
    assert app.trigger("pay") == "busy"
    app.ok("done", of=seq, **fields)
    assert app.event("finished", of=seq)["outcome"] == outcome
    assert app.error("done", of=seq) == "not-found"
    assert app.trigger("pay") == "accepted"


def test_work_that_nobody_acknowledges_is_abandoned(daemon):
    app = daemon.start(buttons(pay={"ack": "50ms"}))
    app.ok("subscribe", ack=True)
    app.trigger("pay")
    assert app.event("finished")["outcome"] == "abandoned"


def test_an_app_that_crashes_leaves_the_work_for_its_successor(daemon):
    app = daemon.start(buttons(pay={"ack": "forever"}))
    app.ok("subscribe", ack=True)
    seq = app.ok("trigger", button="pay")["seq"]
    app.close()

    successor = daemon.subscribe(ack=True)
    assert successor.trigger("pay") == "busy"
    assert successor.button("pay")["actions"][0]["work"] == [seq]
    successor.ok("done", of=seq)
    assert successor.trigger("pay") == "accepted"


def test_done_does_not_end_work_whose_command_still_runs(daemon):
    app = daemon.start(buttons(pay={"ack": "forever", "run": ["sleep", "600"]}))
    app.ok("subscribe", ack=True)
    app.ok("done", of=app.ok("trigger", button="pay")["seq"])
    assert app.trigger("pay") == "busy"


def test_done_for_another_instance_ends_nothing(daemon):
    client = daemon.start(buttons(pay={"ack": "forever"}))
    instance = client.ok("subscribe", ack=True)["instance"]
    seq = client.ok("trigger", button="pay")["seq"]
    assert client.error("done", of=seq, instance="an earlier one") == "not-found"
    assert client.trigger("pay") == "busy"
    client.ok("done", of=seq, instance=instance)
