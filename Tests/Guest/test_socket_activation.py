"""debounced.socket. The other tests of the service run without it."""

import contextlib
import stat
from pathlib import Path

import pytest

from support.client import Client
from support.program import buttons, run
from support.service import CONFIG_FILE, SOCKET, unit_property
from support.wait import wait_for


@pytest.fixture
def listening(installed):
    CONFIG_FILE.write_text(buttons(it={}))
    run("systemctl", "start", "debounced.socket")
    yield
    run("systemctl", "stop", "debounced.socket", "debounced.service")


def instance():
    with contextlib.closing(Client(SOCKET)) as client:
        return client.ok("subscribe")["instance"]


def access():
    return SOCKET.group(), stat.S_IMODE(SOCKET.stat().st_mode)


def test_a_client_can_connect_before_the_daemon_is_up_and_after_it_has_stopped(listening):
    assert (unit_property("ActiveState"), access()) == ("inactive", ("debounced", 0o660))
    first = instance()
    run("systemctl", "stop", "debounced.service")
    assert instance() != first
    assert access() == ("debounced", 0o660)


def test_the_socket_keeps_its_group_under_another_user(listening):
    drop_in = Path("/run/systemd/system/debounced.service.d/user.conf")
    drop_in.parent.mkdir(parents=True, exist_ok=True)
    drop_in.write_text("[Service]\nUser=nobody\n")
    try:
        run("systemctl", "daemon-reload")
        assert instance()
        assert (SOCKET.owner(), access()) == ("nobody", ("debounced", 0o660))
    finally:
        drop_in.unlink()
        run("systemctl", "daemon-reload")


def test_a_client_that_connects_during_a_restart_is_answered(listening):
    first = instance()
    run("systemctl", "restart", "--no-block", "debounced.service")

    def has_restarted():
        # The old daemon drops whoever it has accepted. A refusal, or a missing file, fails the test.
        with contextlib.closing(Client(SOCKET)) as client, contextlib.suppress(AssertionError, ConnectionError):
            return client.ok("subscribe")["instance"] != first

    wait_for(has_restarted, "the new daemon")


def test_a_bad_configuration_turns_clients_away_until_it_is_mended(listening):
    CONFIG_FILE.write_text("nonsense: 1\n")
    with contextlib.closing(Client(SOCKET)) as client:
        client.wait_until_dropped()
    wait_for(lambda: unit_property("ActiveState") == "failed", "the service to give up")
    assert unit_property("SubState", "debounced.socket") == "listening"
    CONFIG_FILE.write_text(buttons(it={}))
    assert instance()
