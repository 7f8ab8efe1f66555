import socket

import pytest

from support.program import buttons
from support.wait import wait_for

HOUR_MS = 3_600_000


@pytest.fixture
def client(daemon):
    return daemon.start(buttons(a={"group": "g"}, b={"group": "g"}, c={}))


def locked(client):
    return "".join(button for button in "abc" if client.trigger(button) == "locked")


@pytest.mark.parametrize(("target", "reach"), [({"button": "a"}, "a"), ({"group": "g"}, "ab"), ({"all": True}, "abc")])
def test_a_lock_holds_its_target_until_anybody_unlocks_it(daemon, client, target, reach):
    daemon.connect().ok("lock", **target)
    assert locked(client) == reach
    client.ok("unlock", **target)
    assert locked(client) == ""


def test_only_a_timed_lock_outlives_its_connection(daemon, client):
    holder = daemon.connect()
    holder.ok("lock", button="a")
    holder.ok("lock", button="c", for_ms=HOUR_MS)
    holder.close()
    wait_for(lambda: locked(client) == "c", "the untimed lock to end")
    assert 0 < client.ok("trigger", button="c")["remaining_ms"] <= HOUR_MS


def test_a_holder_that_leaves_does_not_lift_the_lock_of_another(daemon, client):
    client.ok("lock", button="a")
    other = daemon.connect()
    other.ok("lock", all=True)
    other.close()
    wait_for(lambda: locked(client) == "a", "only the other's lock to end")


@pytest.mark.parametrize("requests", [[("lock", "typo")], [("lock", "a"), ("unlock", "a")]])
def test_a_client_that_is_left_with_no_lock_is_let_go_when_its_input_ends(client, requests):
    for op, button in requests:
        client.request(op, button=button)
    client.socket.shutdown(socket.SHUT_WR)
    assert client.socket.recv(1) == b""


def test_a_timed_lock_runs_out(client):
    client.ok("subscribe")
    client.ok("lock", button="a", for_ms=50)
    assert [client.event("state").get("reason") for _ in range(2)] == ["locked", None]
    assert locked(client) == ""


def test_a_lock_for_more_than_30_days_is_refused(client):
    assert "30" in client.request("lock", button="a", for_ms=31 * 24 * HOUR_MS)["message"]
    assert locked(client) == ""


def test_the_65th_lock_of_a_client_is_refused(daemon):
    client = daemon.start(buttons(**{f"b{number}": {"key": 16 + number} for number in range(65)}))
    for number in range(64):
        client.ok("lock", button=f"b{number}")
    assert client.error("lock", button="b64") == "too-large"
    daemon.connect().ok("lock", button="b64")
