"""Starting, stopping, and talking to the service manager."""

import signal
import socket

import pytest

from support.processes import children, is_running
from support.program import buttons, debounced
from support.wait import PATIENCE, wait_for

CONFIG = buttons(a={})


def test_a_second_daemon_refuses_to_start_and_leaves_the_first_alone(daemon):
    daemon.start(CONFIG)
    assert "already running" in debounced(*daemon.arguments, status=1).stderr
    assert daemon.connect().trigger("a") == "accepted"


def test_a_stale_socket_is_replaced(daemon):
    daemon.start(CONFIG)
    daemon.stop(signal.SIGKILL)
    assert daemon.socket.is_socket()
    assert daemon.start(CONFIG).trigger("a") == "accepted"


def test_a_file_in_place_of_the_socket_is_not_deleted(daemon):
    daemon.config.write_text(CONFIG)
    daemon.socket.write_text("precious")
    assert str(daemon.socket) in debounced(*daemon.arguments, status=1).stderr
    assert daemon.socket.read_text() == "precious"


def test_a_bad_configuration_stops_the_start(daemon):
    daemon.config.write_text("buttons: {a: {key: KEY_NONSENSE}}")
    assert f"{daemon.config}:1:" in debounced(*daemon.arguments, status=2).stderr
    assert not daemon.socket.exists()


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_daemon_its_commands_and_its_socket(daemon, sent):
    daemon.start(buttons(a={"run": ["sleep", "600"]})).trigger("a")
    (command,) = wait_for(lambda: children(daemon.process.pid), "the command")
    daemon.process.send_signal(sent)
    assert daemon.process.wait(PATIENCE) == 0
    wait_for(lambda: not is_running(command), "the command to end")
    assert not daemon.socket.exists()


def test_the_service_manager_hears_of_readiness_and_then_of_life(daemon, folder):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(folder / "notify"))
        manager.settimeout(PATIENCE)
        daemon.start(CONFIG, env={"NOTIFY_SOCKET": str(folder / "notify"), "WATCHDOG_USEC": "200000"})
        for line in (b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"):
            wait_for(lambda line=line: line in manager.recv(4096).splitlines(), line)
