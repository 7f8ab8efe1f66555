import os
import tempfile
from pathlib import Path

import pytest

from support.apps import DESKTOPS
from support.customer import Customer
from support.hand import Glass
from support.program import run
from support.service import make


def pytest_runtest_setup():
    if not Path("/.job/command").exists():
        pytest.exit("these tests install a service and start a desktop: run them with `make test-desktop`", 2)


@pytest.fixture(scope="session")
def session_customer():
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        glass = Glass()
        with DESKTOPS[os.environ["DESKTOP"]](Path(name)) as app:
            make("install")
            app.wait_until_ready()
            customer = Customer(glass, app)
            customer.finish()
            yield customer


@pytest.fixture
def customer(session_customer):
    yield session_customer
    session_customer.glass.lift_all()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.failed:
        report.sections.append(("the daemon's log", run("journalctl", "-n", "15", "-u", "debounced").stdout))
