"""The Debian package, from installing to purging. The tests are long because each run of dpkg is slow here."""

import contextlib
import fcntl
import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.client import Client
from support.desktop import clone_identity
from support.package import DATABASE, PROGRAM, dpkg
from support.program import buttons, run, summary, write
from support.service import CONFIG_FILE, SOCKET, STATE, stored_descriptors, unit_property, unit_setting
from support.uinput import Keyboard
from support.wait import PATIENCE, wait_for

RUNS = STATE / "runs"
UNITS = "debounced.service", "debounced.socket"
ACCOUNTS = Path("/etc/passwd"), Path("/etc/group")
PLACES = "/etc/systemd/system", "/var/lib/systemd", "/run/systemd/system"


def learn(keyboard):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "learn", "hello", "--for", f"{PATIENCE}s"], **pipes) as process:
        assert any("Press a key" in line for line in process.stderr)
        keyboard.press()
        stanza, said = process.communicate()
    assert process.returncode == 0, said
    return stanza


def leftovers(files):
    own = [path for path in map(Path, files) if "debounced" in str(path)] + [RUNS.parent, SOCKET.parent]
    found = [path for path in own if os.path.lexists(path)]
    found += [path for place in PLACES for path in Path(place).rglob("*debounced*")]
    return found + [line for path in ACCOUNTS for line in path.read_text().splitlines() if "debounced" in line]


def test_install_learn_press_upgrade_and_purge(package, plug):
    assert leftovers([CONFIG_FILE.parent]) == []
    dpkg("--install", package)
    files = (DATABASE / "info/debounced.list").read_text().splitlines()
    assert run("systemctl", "is-enabled", *UNITS).stdout.split() == ["enabled"] * 2
    assert run("systemctl", "is-active", *UNITS).stdout.split() == ["active"] * 2
    daemon = unit_property("MainPID")
    assert Path(f"/proc/{daemon}/exe").readlink() == PROGRAM
    assert "swift" not in Path(f"/proc/{daemon}/maps").read_text()

    keyboard = plug(Keyboard)
    stanza = learn(keyboard) + f"    run: echo ran >>{RUNS}\n    once: true\n"
    added = write(CONFIG_FILE.parent / "config.d/hello.yaml", stanza)
    with contextlib.closing(Client(SOCKET)) as client:
        client.ok("subscribe")
        run("systemctl", "reload", "debounced")
        client.event("device", present=True)
        for _ in range(3):
            keyboard.press()
        assert summary(client.verdicts(3)) == [("hello", "accepted"), ("hello", "once"), ("hello", "once")]
        assert client.event("finished")["outcome"] == "ok"
    assert RUNS.read_text() == "ran\n"

    # dpkg takes the same steps for the same version as for a newer one.
    edited = write(CONFIG_FILE, "devices: {}\n# mine\n").read_text()
    socket_file = SOCKET.stat()
    dpkg("--install", package)
    assert unit_property("MainPID") not in (daemon, "0")
    assert (CONFIG_FILE.read_text(), added.read_text()) == (edited, stanza)
    assert SOCKET.stat().st_mtime_ns == socket_file.st_mtime_ns
    with contextlib.closing(Client(SOCKET)) as client:
        assert client.trigger("hello") == "once"

    daemon = unit_property("MainPID")
    dpkg("--purge", "debounced")
    # What a command has written is not the package's to delete.
    assert (list(STATE.iterdir()), RUNS.owner()) == ([RUNS], "root")
    RUNS.unlink()
    STATE.rmdir()
    assert leftovers(files) == []
    assert not Path(f"/proc/{daemon}").exists()
    assert run("systemctl", "list-units", "--all", "--no-legend", "debounced*").stdout == ""


@pytest.fixture
def old_package():
    if not (package := os.environ.get("DEBOUNCED_OLD_PACKAGE")):
        pytest.skip("DEBOUNCED_OLD_PACKAGE names no package of a5adaf1; `make test-install` builds one from git")
    return package


def test_an_upgrade_from_state_format_1_keeps_what_was_disabled_or_used(old_package, package):
    dpkg("--install", old_package)
    CONFIG_FILE.write_text(buttons(off={}, used={"once": True}, unused={"once": True}))
    with contextlib.closing(Client(SOCKET)) as client:
        client.ok("reload")
        client.ok("disable", button="off")
        assert client.trigger("used") == "accepted"
    assert json.loads((STATE / "state.json").read_text())["version"] == 1

    dpkg("--install", package)
    assert (STATE / "state.db").exists()
    with contextlib.closing(Client(SOCKET)) as client:
        assert [client.trigger(name) for name in ("off", "used", "unused")] == ["disabled", "once", "accepted"]
        client.ok("enable", button="off")
    # The old file is still there, and must not be read a second time.
    run("systemctl", "restart", "debounced")
    with contextlib.closing(Client(SOCKET)) as client:
        assert [client.trigger(name) for name in ("off", "used", "unused")] == ["accepted", "once", "once"]


TICKET = f"""
devices: {{keys: {{name: Test keyboard, access: filter}}}}
buttons:
  ticket:
    key: KEY_A
    durable: true
    timeout: 10m
    run: cd {STATE}; echo began >>runs; flock gate true; echo printed >>runs
    recover: echo recovered >>{RUNS}
  other: {{key: KEY_B}}
"""


def history(groups, status=0):
    user = "setpriv", "--reuid=nobody", "--regid=nogroup", f"--groups={groups}"
    return run(*user, PROGRAM, "history", "ticket", "--json", status=status)


def test_an_upgrade_lets_a_durable_print_finish_and_only_the_group_can_read_of_it(package, plug):
    dpkg("--install", package)
    keyboard = plug(Keyboard)
    CONFIG_FILE.write_text(TICKET)
    with (
        unit_setting("TimeoutStopSec=5s"),
        contextlib.closing(Client(SOCKET)) as client,
        ThreadPoolExecutor(1) as pool,
        (STATE / "gate").open("w") as gate,
    ):
        fcntl.flock(gate, fcntl.LOCK_EX)
        client.ok("reload")
        wait_for(stored_descriptors, "the clone to be stored")
        daemon, clone = unit_property("MainPID"), clone_identity(keyboard)
        keyboard.press()
        wait_for(RUNS.exists, "the print to begin")

        upgrade = pool.submit(dpkg, "--install", package)
        while unit_property("SubState") == "running" and not upgrade.done():
            time.sleep(0.5)
        # Longer than systemd waits for a stop, or for a sign of life.
        time.sleep(11)
        assert (unit_property("SubState"), unit_property("MainPID")) == ("stop-sigterm", daemon)
        assert client.trigger("other") == "busy"
        gate.close()
        upgrade.result()
    assert unit_property("MainPID") not in (daemon, "0")
    assert RUNS.read_text().split() == ["began", "printed"]
    assert clone_identity(keyboard) == clone

    for verb in "start", "stop":
        run("systemctl", verb, *UNITS)
        events = [json.loads(line) for line in history("debounced").stdout.splitlines()]
        work = [(each["event"], each.get("outcome")) for each in events if each["event"] in ("accepted", "finished")]
        assert work == [("accepted", None), ("finished", "ok")]
        refusal = history("nogroup", status=1)
        assert refusal.stdout == "" and "group" in refusal.stderr
