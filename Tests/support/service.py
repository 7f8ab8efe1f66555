"""The installed service. For the guest only."""

import contextlib
import os
import shutil
import signal
from pathlib import Path

from support.program import BINARY, ROOT, run
from support.wait import SLOW, wait_for

CONFIG_FILE = Path("/etc/debounced/config.yaml")
SOCKET = Path("/run/debounced/socket")
STATE = Path("/var/lib/debounced")


def make(target):
    # --assume-old, so that nothing is ever compiled on the emulated CPU.
    run("make", "-C", ROOT, f"--assume-old={BINARY}", f"BINARY={BINARY}", target, timeout=SLOW)


def unit_property(name, unit="debounced.service"):
    return run("systemctl", "show", "--value", "-p", name, unit).stdout.strip()


def stored_descriptors():
    return int(unit_property("NFileDescriptorStore"))


def crash():
    """Returns once the next daemon is ready."""
    killed = unit_property("MainPID")
    os.kill(int(killed), signal.SIGKILL)
    wait_for(lambda: unit_property("MainPID") != killed and unit_property("SubState") == "running", "the restart")


def forget_last_good():
    for copy in STATE.glob("last-good-*"):
        copy.unlink()


def clear_state():
    shutil.rmtree(STATE, ignore_errors=True)


@contextlib.contextmanager
def unit_setting(line):
    drop_in = Path("/run/systemd/system/debounced.service.d/test.conf")
    drop_in.parent.mkdir(parents=True, exist_ok=True)
    drop_in.write_text(f"[Service]\n{line}\n")
    try:
        run("systemctl", "daemon-reload")
        yield
    finally:
        shutil.rmtree(drop_in.parent)
        run("systemctl", "daemon-reload")
