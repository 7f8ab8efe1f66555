"""The installed service. For the guest only."""

from pathlib import Path

from support.program import BINARY, ROOT, run
from support.wait import SLOW

CONFIG_FILE = Path("/etc/debounced/config.yaml")
SOCKET = Path("/run/debounced/socket")


def make(target):
    # --assume-old, so that nothing is ever compiled on the emulated CPU.
    run("make", "-C", ROOT, f"--assume-old={BINARY}", f"BINARY={BINARY}", target, timeout=SLOW)


def unit_property(name, unit="debounced.service"):
    return run("systemctl", "show", "--value", "-p", name, unit).stdout.strip()
