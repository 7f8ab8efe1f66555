"""The Debian package, from installing to purging. It is one test because each run of dpkg is slow here."""

import contextlib
import os
import subprocess
from pathlib import Path

import pytest

from support.client import Client
from support.program import run, summary, write
from support.service import CONFIG_FILE, SOCKET, unit_property
from support.uinput import Keyboard
from support.wait import PATIENCE, SLOW

# Empty, since reading the host's takes a minute here. So it is test_deb.py that checks the dependencies.
DATABASE = Path("/run/dpkg-database")
PROGRAM = Path("/usr/bin/debounced")
RUNS = Path("/var/lib/debounced/runs")
UNITS = "debounced.service", "debounced.socket"
ACCOUNTS = Path("/etc/passwd"), Path("/etc/group")
PLACES = "/etc/systemd/system", "/var/lib/systemd", "/run/systemd/system"


@pytest.fixture
def package():
    if not (package := os.environ.get("DEBOUNCED_PACKAGE")):
        pytest.skip("DEBOUNCED_PACKAGE names no package; `make test-install` builds one")
    DATABASE.mkdir()
    # The guest's copy of a container's ban on starting services.
    Path("/usr/sbin/policy-rc.d").unlink(missing_ok=True)
    # QEMU cannot read the host's folder for an ordinary user.
    if (rules := Path("/usr/share/polkit-1/rules.d")).is_dir():
        run("mount", "-t", "tmpfs", "rules", rules)
    yield package
    if PROGRAM.exists():
        dpkg("--purge", "debounced")
    if rules.is_mount():
        run("umount", rules)


def dpkg(*arguments):
    result = run("dpkg", f"--admindir={DATABASE}", "--force-depends", *arguments, timeout=SLOW)
    print(result.stdout, result.stderr)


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
    assert leftovers(files) == []
    assert not Path(f"/proc/{daemon}").exists()
    assert run("systemctl", "list-units", "--all", "--no-legend", "debounced*").stdout == ""
