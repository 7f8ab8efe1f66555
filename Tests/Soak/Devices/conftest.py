from pathlib import Path

import pytest

from support.kiosk import Kiosk


def pytest_runtest_setup():
    if not Path("/.job/command").exists():
        pytest.exit("these tests mount disks, set the clock and suspend: run them with `make soak`", 2)


@pytest.fixture
def start_kiosk(daemon):
    kiosks = []

    def start_kiosk(*arguments, **options):
        kiosks.append(Kiosk(daemon, *arguments, **options))
        return kiosks[-1]

    yield start_kiosk
    for kiosk in kiosks:
        kiosk.close()


@pytest.fixture
def kiosk(start_kiosk):
    return start_kiosk()
