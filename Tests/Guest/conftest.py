from pathlib import Path

import pytest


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
