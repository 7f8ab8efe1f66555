"""The installed service. For the guest only."""

from pathlib import Path

from support.program import BINARY, ROOT, run

CONFIG_FILE = Path("/etc/debounced/config.yaml")
SOCKET = Path("/run/debounced/socket")


def make(target):
    # --assume-old, so that nothing is ever compiled on the emulated CPU.
    run("make", "-C", ROOT, f"--assume-old={BINARY}", f"BINARY={BINARY}", target)


def unit_property(name):
    return run("systemctl", "show", "--value", "-p", name, "debounced").stdout.strip()
