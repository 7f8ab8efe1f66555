import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.daemon import Daemon  # noqa: E402


@pytest.fixture
def folder():
    """Unlike tmp_path, short enough for a socket's name and open to other users."""
    with tempfile.TemporaryDirectory(prefix="debounced-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture
def daemon(folder):
    """A daemon that the test starts. If it has died by the end, or stops uncleanly, the test fails."""
    daemon = Daemon(folder)
    yield daemon
    daemon.close()


@pytest.fixture
def plug():
    """Makes a device of the given class, and unplugs it after the test."""
    devices = []

    def plug(kind, **options):
        devices.append(kind(**options))
        return devices[-1]

    yield plug
    for device in devices:
        device.unplug()
