"""With every place taken, the daemon's own user can still make requests."""

from contextlib import closing

import pytest

from support.client import Client


@pytest.fixture
def crowd(daemon):
    clients = [daemon.start("buttons: {pay: {key: KEY_A}}")] + [daemon.connect() for _ in range(255)]
    clients[-1].ok("subscribe")
    return clients


def test_requests_get_through(daemon, crowd):
    daemon.cli("disable", "pay")
    daemon.cli("reload")
    daemon.cli("lock", "--all", "--for", "1m")
    assert crowd[0].button("pay")["reason"] == "disabled"


@pytest.mark.usefixtures("crowd")
def test_a_spare_place_cannot_be_kept_and_refusals_are_logged_once(daemon):
    for op, fields in [("subscribe", {}), ("lock", {"all": True})]:
        with closing(Client(daemon.socket)) as client:
            assert "limit of 256" in client.request(op, **fields)["message"]
    with closing(Client(daemon.socket)) as idle:
        idle.ok("status")
        assert "limit of 256" in idle.reply()["message"]
    daemon.wait_for_log("refused a client")
    daemon.stop()
    assert daemon.log().count("refused a client") == 1


def test_a_place_that_comes_free_goes_to_a_client_in_a_spare_one(daemon, crowd):
    with closing(Client(daemon.socket)) as client:
        client.ok("status")
        crowd[0].close()
        crowd[1].ok("status")
        client.ok("subscribe")
