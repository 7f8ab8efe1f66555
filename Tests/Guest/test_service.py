"""The installed service, under real systemd and udev."""

import fcntl
import os
import signal
import stat
from pathlib import Path

import pytest

from support.client import Client
from support.program import run, summary
from support.service import CONFIG_FILE, SOCKET, STATE, unit_property
from support.uinput import Keyboard, Mouse, Touchscreen
from support.wait import wait_for

CONFIG = """
devices:
  keys: {name: Test keyboard}
  mouse: {name: Test mouse}
  screen: {name: Test touchscreen}
buttons:
  key:
    device: keys
    key: KEY_A
    run: &work "cd /var/lib/debounced; echo $DEBOUNCED_BUTTON >>runs; flock gate true"
  click: {device: mouse, key: BTN_LEFT, run: *work}
  tap: {device: screen, region: {x: 50%, y: 50%, width: 50%, height: 50%}, run: *work}
"""


@pytest.fixture
def client(service_with):
    with service_with(CONFIG) as client:
        yield client


@pytest.mark.parametrize(
    ("kind", "entry", "button"), [(Keyboard, "keys", "key"), (Mouse, "mouse", "click"), (Touchscreen, "screen", "tap")]
)
def test_ten_presses_run_the_command_once_before_and_after_a_replug(client, plug, kind, entry, button):
    for mashes in (1, 2):
        device = plug(kind)
        client.event("device", device=entry, present=True)
        with (STATE / "gate").open("w") as gate:
            fcntl.flock(gate, fcntl.LOCK_EX)
            for _ in range(10):
                device.press()
            assert summary(client.verdicts(10)) == [(button, "accepted")] + [(button, "busy")] * 9
        assert client.event("finished")["outcome"] == "ok"
        assert (STATE / "runs").read_text().split() == [button] * mashes
        device.unplug()
        client.event("device", device=entry, present=False)


def test_a_disabled_button_is_still_disabled_after_kill_9(client, plug):
    client.ok("disable", button="key")
    os.kill(int(unit_property("MainPID")), signal.SIGKILL)
    wait_for(lambda: unit_property("NRestarts") == "1" and unit_property("SubState") == "running", "the restart")

    client = Client(SOCKET)
    client.ok("subscribe")
    keyboard = plug(Keyboard)
    client.event("device", present=True)
    keyboard.press()
    assert summary(client.verdicts(1)) == [("key", "disabled")]


def test_reload_waits_for_the_result_and_fails_on_a_bad_file(client):
    CONFIG_FILE.write_text(CONFIG + "  added: {key: KEY_B}\n")
    run("systemctl", "reload", "debounced")
    assert client.trigger("added") == "accepted"

    CONFIG_FILE.write_text("buttons: {a: {key: KEY_NONSENSE}}\n")
    run("systemctl", "reload", "debounced", status=1)
    assert client.button("added")["counts"]["accepted"] == 1


def test_a_reload_fails_while_the_file_is_missing(client):
    CONFIG_FILE.unlink()
    run("systemctl", "reload", "debounced", status=1)
    assert client.button("key")["ready"]


def test_the_daemon_outlives_a_command_that_runs_out_of_memory(service_with):
    script = "echo 1000 >/proc/self/oom_score_adj; touch /var/lib/debounced/doomed; exec sleep 1h"
    with service_with(f"buttons: {{a: {{key: KEY_A, run: '{script}'}}}}") as client:
        client.trigger("a")
        wait_for((STATE / "doomed").exists, "the command")
        Path("/proc/sysrq-trigger").write_text("f")
        assert client.event("finished")["outcome"] == "failed"
        assert (unit_property("SubState"), unit_property("NRestarts")) == ("running", "0")


def test_the_journal_gets_priorities_and_no_noise(client):
    match = f"_SYSTEMD_INVOCATION_ID={unit_property('InvocationID')}"
    text = wait_for(lambda: "ready on" in (out := run("journalctl", "-o", "cat", match).stdout) and out, "the log")
    # The guest's files are an overlay in RAM.
    usual = "loaded ", "no device", "ready on", f"the state folder {STATE} is in RAM"
    assert all(line.startswith(usual) for line in text.splitlines()) and "is in RAM" in text, text

    CONFIG_FILE.write_text("nonsense: 1\n")
    assert client.error("reload") == "bad-config"
    wait_for(lambda: "the reload failed" in run("journalctl", "-p", "warning", match).stdout, "a warning")


def test_the_daemon_is_unprivileged_and_its_socket_is_for_its_group(client):
    assert Path(f"/proc/{unit_property('MainPID')}").owner() == "debounced"
    assert (SOCKET.group(), stat.S_IMODE(SOCKET.stat().st_mode)) == ("debounced", 0o660)


def test_the_watchdog_is_fed(client):
    first = unit_property("WatchdogTimestampMonotonic")
    wait_for(lambda: unit_property("WatchdogTimestampMonotonic") != first, "a keep-alive")
    assert (unit_property("SubState"), unit_property("NRestarts")) == ("running", "0")


def test_uinput_is_opened_to_the_input_group(installed):
    node = Path("/dev/uinput")
    wait_for(lambda: (node.group(), stat.S_IMODE(node.stat().st_mode)) == ("input", 0o660), "the udev rule")


def test_the_daemon_is_shielded_from_a_shortage_of_memory_and_its_commands_are_not(service_with):
    # The pause lets the daemon set the score, which it can do only once the command exists.
    config = "buttons: {a: {key: KEY_A, run: 'sleep 1; cat /proc/$$/oom_score_adj >/var/lib/debounced/score'}}"
    with service_with(config) as client:
        daemon = Path("/proc", unit_property("MainPID"))
        assert (daemon / "oom_score_adj").read_text() == "-500\n"
        memory = dict(line.split(":") for line in (daemon / "status").read_text().splitlines())
        assert int(memory["VmLck"].split()[0]) >= int(memory["VmRSS"].split()[0])
        client.ok("trigger", button="a")
        assert client.event("finished")["outcome"] == "ok"
        assert (STATE / "score").read_text() == "0\n"
