from pathlib import Path

import pytest

from support.desktop import Desktop, Reader
from support.service import make, unit_property


def pytest_runtest_setup():
    if not Path("/.job/command").exists():
        pytest.exit("these tests install a service and type on the console: run them with `make test-guest`", 2)


@pytest.fixture
def plug():
    """Makes a device of the given class, and unplugs it after the test."""
    devices = []

    def plug(kind):
        devices.append(kind())
        return devices[-1]

    yield plug
    for device in devices:
        device.unplug()


@pytest.fixture
def read():
    """Opens a node, and closes it after the test."""
    readers = []

    def read(node):
        readers.append(Reader(node))
        return readers[-1]

    yield read
    for reader in readers:
        reader.close()


@pytest.fixture
def desktop(folder):
    desktop = Desktop(folder)
    yield desktop
    desktop.close()


@pytest.fixture(scope="session")
def installed():
    make("install")
    yield
    make("uninstall")
    assert unit_property("LoadState") == "not-found"
