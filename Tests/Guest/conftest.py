import contextlib
from pathlib import Path

import pytest

from support.client import Client
from support.desktop import Desktop, Reader
from support.package import installable
from support.program import run
from support.service import CONFIG_FILE, SOCKET, clear_state, make, unit_property


def pytest_runtest_setup():
    if not Path("/.job/command").exists():
        pytest.exit("these tests install a service and type on the console: run them with `make test-guest`", 2)


def pytest_collection_modifyitems(items):
    # The package needs a machine without debounced, and `installed` lasts until the end of the run.
    items.sort(key=lambda item: "package" not in item.fixturenames)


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


@pytest.fixture(scope="session")
def service_with(installed):
    """Runs the installed service with a configuration, for as long as a `with` block, which gets a subscriber."""

    @contextlib.contextmanager
    def service_with(config):
        # Timers and uses would outlast the test that set them.
        clear_state()
        CONFIG_FILE.write_text(config)
        try:
            # This returns only once the daemon is ready.
            run("systemctl", "start", "debounced")
            with contextlib.closing(Client(SOCKET)) as client:
                client.ok("subscribe")
                yield client
        finally:
            run("systemctl", "stop", "debounced")
            print(run("journalctl", "--no-pager", "-n", "30", "-u", "debounced").stdout)

    return service_with


@pytest.fixture
def package():
    yield from installable()
