"""debounced.socket. The other tests of the service run without it."""

import contextlib
import stat

import pytest

from support.client import Client
from support.desktop import clone_identity, clones_of
from support.program import buttons, run
from support.service import CONFIG_FILE, SOCKET, forget_last_good, stored_descriptors, unit_property, unit_setting
from support.uinput import Keyboard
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
    with unit_setting("User=nobody"):
        assert instance()
        assert (SOCKET.owner(), access()) == ("nobody", ("debounced", 0o660))


def test_a_client_that_connects_during_a_restart_is_answered(listening):
    first = instance()
    run("systemctl", "restart", "--no-block", "debounced.service")

    def has_restarted():
        # The old daemon drops whoever it has accepted. A refusal, or a missing file, fails the test.
        with contextlib.closing(Client(SOCKET)) as client, contextlib.suppress(AssertionError, ConnectionError):
            return client.ok("subscribe")["instance"] != first

    wait_for(has_restarted, "the new daemon")


def test_a_bad_configuration_turns_clients_away_until_it_is_mended(listening):
    forget_last_good()
    CONFIG_FILE.write_text("nonsense: 1\n")
    with contextlib.closing(Client(SOCKET)) as client:
        client.wait_until_dropped()
    wait_for(lambda: unit_property("ActiveState") == "failed", "the service to give up")
    assert unit_property("SubState", "debounced.socket") == "listening"
    CONFIG_FILE.write_text(buttons(it={}))
    assert instance()


@pytest.mark.parametrize("room", [0, 1], ids=["no store", "a full store"])
def test_a_clone_that_the_store_has_no_room_for_is_made_again(listening, plug, room):
    keyboards = plug(Keyboard), plug(Keyboard)
    CONFIG_FILE.write_text("devices: {keys: {name: Test keyboard, access: filter}}\n")

    def clones():
        with contextlib.closing(Client(SOCKET)) as client:
            wait_for(lambda: len(client.ok("status")["devices"]) == 2, "the grabs")
        return set(map(clone_identity, keyboards))

    with unit_setting(f"FileDescriptorStoreMax={room}"):
        before = clones()
        run("systemctl", "restart", "debounced.service")
        assert len(before & clones()) == stored_descriptors() == room
        run("systemctl", "stop", "debounced.service")
        wait_for(lambda: not any(clones_of(each.path) for each in keyboards), "the clones to go")
