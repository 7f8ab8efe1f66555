"""A state folder that is full or read-only."""

import errno
import signal
from contextlib import contextmanager

import pytest

from support.program import run
from support.recovery import keyed


@pytest.fixture
def disk(daemon):
    daemon.state.mkdir()
    run("mount", "-t", "tmpfs", "-o", "size=64k", "state", daemon.state)
    yield daemon.state
    run("umount", "--lazy", daemon.state)


@contextmanager
def full(disk):
    with pytest.raises(OSError) as refusal:
        (disk / "filler").write_bytes(bytes(1 << 20))
    assert refusal.value.errno == errno.ENOSPC
    yield "No space left on device"
    (disk / "filler").unlink()


@contextmanager
def read_only(disk):
    run("mount", "-o", "remount,ro", disk)
    yield "Read-only file system"
    run("mount", "-o", "remount,rw", disk)


@pytest.mark.parametrize("fault", [full, read_only])
def test_the_old_file_stays_whole_requests_hold_and_the_next_write_has_everything(daemon, disk, start_kiosk, fault):
    kiosk = start_kiosk(keyed(before={}, during={}, after={}, once={"once": True}))
    client = kiosk.client
    client.ok("disable", button="before")
    saved = (disk / "state.json").read_bytes()
    with fault(disk) as cause:
        client.ok("disable", button="during")
        assert [client.trigger(name) for name in ("during", "once", "once")] == ["disabled", "accepted", "once"]
        daemon.wait_for_log(cause)
        kiosk.assert_recovered()
        assert (disk / "state.json").read_bytes() == saved
        assert daemon.log().count(cause) == 1
    client.ok("disable", button="after")
    daemon.stop(signal.SIGKILL)
    client = daemon.start(kiosk.config())
    assert [client.trigger(name) for name in ("before", "during", "after", "once")] == ["disabled"] * 3 + ["once"]
