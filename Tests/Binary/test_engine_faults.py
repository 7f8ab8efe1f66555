"""Long queues, and work and locks whose buttons a reload changes."""

import pytest

from support.examples import lines
from support.processes import is_running
from support.program import buttons

IDLE = {"gesture": "hold"}


@pytest.fixture
def run(folder):
    return f"echo $$ >>{folder}/pids; exec sleep 600"


def reload(daemon, client, **settings):
    daemon.config.write_text(buttons(**settings))
    client.ok("reload")


def blocker(client, button):
    reply = client.ok("trigger", button=button)
    return reply.get("reason"), reply.get("blocker")


def test_a_long_queue_that_is_acknowledged_from_its_end_finishes_in_order(daemon):
    client = daemon.start(buttons(a={"ack": "forever", "while_busy": "queue"}))
    client.ok("subscribe", ack=True)
    accepted = [client.ok("trigger", button="a", force=True)["seq"] for _ in range(700)]
    for seq in reversed(accepted):
        client.ok("done", of=seq)
    assert [client.event("finished")["of"] for _ in accepted] == accepted
    assert client.trigger("a") == "accepted"


@pytest.mark.parametrize("target", [{"button": "a"}, {"group": "g"}], ids=["button", "group"])
def test_the_command_of_a_removed_action_blocks_its_siblings_until_a_reset_stops_it(daemon, folder, run, target):
    sibling = {"group": "g"}
    client = daemon.start(buttons(a={"group": "g", "actions": {"work": {"run": run}, "idle": IDLE}}, b=sibling))
    client.ok("subscribe", events=["finished"])
    seq = client.ok("trigger", button="a", action="work")["seq"]
    (pid,) = lines(folder / "pids", 1)
    reload(daemon, client, a={"group": "g", "actions": {"idle": IDLE}}, b=sibling)
    assert [blocker(client, name) for name in "ab"] == [("sibling", "a")] * 2
    client.ok("reset", **target)
    assert not is_running(pid)
    finished = client.event("finished", of=seq)
    assert (finished["button"], finished["action"], finished["outcome"]) == ("a", "work", "cancelled")
    assert client.trigger("b") == "accepted"


def test_a_busy_button_that_is_removed_and_put_back_is_still_busy(daemon, folder, run):
    client = daemon.start(buttons(b={}, a={"run": run}))
    client.trigger("a")
    (pid,) = lines(folder / "pids", 1)
    reload(daemon, client, b={})
    reload(daemon, client, b={}, a={"run": run})
    assert client.trigger("a") == "busy"
    client.ok("reset", button="a")
    assert not is_running(pid)
    assert client.trigger("a") == "accepted"


def test_a_busy_button_that_moves_to_another_group_blocks_both(daemon, run):
    others = {"old": {"group": "g"}, "new": {"group": "h"}}
    client = daemon.start(buttons(a={"run": run, "group": "g"}, **others))
    client.trigger("a")
    reload(daemon, client, a={"run": run, "group": "h"}, **others)
    assert [blocker(client, name) for name in others] == [("sibling", "a")] * 2
    client.ok("reset", button="a")
    assert [client.trigger(name) for name in others] == ["accepted"] * 2


def test_locking_all_and_unlocking_a_group_uses_up_no_locks(daemon):
    client = daemon.start(buttons(a={"group": "g"}, b={}))
    for _ in range(65):
        client.ok("lock", all=True)
        client.ok("unlock", group="g")
    assert [client.trigger(name) for name in "ab"] == ["accepted", "locked"]


def test_an_unlocked_button_stays_unlocked_in_another_group(daemon):
    client = daemon.start(buttons(a={"group": "g"}, b={"group": "h"}))
    client.ok("lock", all=True)
    client.ok("unlock", button="a")
    reload(daemon, client, a={"group": "h"}, b={"group": "h"})
    assert [client.trigger(name) for name in "ab"] == ["accepted", "locked"]
