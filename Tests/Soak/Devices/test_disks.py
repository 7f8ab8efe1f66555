"""A state folder that is full or read-only."""

import os
import signal

import pytest

from support.ext4 import ext4, fail, fill
from support.program import run
from support.recovery import keyed
from support.stored import stored_events


@pytest.fixture
def disk(daemon, folder):
    with ext4(folder / "image", daemon.state) as disk:
        yield disk


@pytest.fixture
def kiosk(disk, start_kiosk):
    kiosk = start_kiosk(keyed(before={}, during={}, after={}, once={"once": True}, ticket={"durable": True}))
    assert kiosk.client.trigger("ticket") == "accepted"
    assert "saved" not in kiosk.client.ok("disable", button="before")
    return kiosk


def assert_only_the_durable_button_stops(kiosk):
    client = kiosk.client
    assert client.ok("disable", button="during")["saved"] is False
    assert [client.trigger(name) for name in ("during", "once", "once")] == ["disabled", "accepted", "once"]
    assert client.trigger("ticket") == "unsaved"
    storage = client.ok("status")["storage"]
    assert storage["state"] == "failing" and storage["problems"]
    kiosk.assert_recovered()


def test_a_full_disk_stops_only_a_durable_button_and_the_next_write_has_everything(daemon, disk, kiosk):
    fill(disk)
    assert_only_the_durable_button_stops(kiosk)
    (disk / "filler").unlink()
    os.sync()
    assert "saved" not in kiosk.client.ok("disable", button="after")
    assert kiosk.client.trigger("ticket") == "accepted"
    assert kiosk.client.ok("status")["storage"]["state"] == "ok"
    daemon.stop(signal.SIGKILL)
    client = daemon.start(kiosk.config())
    assert [client.trigger(name) for name in ("before", "during", "after", "once")] == ["disabled"] * 3 + ["once"]
    daemon.stop()
    assert [event["button"] for event in stored_events(disk, "accepted")].count("ticket") == 2


def test_a_disk_that_turns_read_only_stops_only_a_durable_button_and_keeps_what_it_had(daemon, disk, kiosk, folder):
    fail(disk)
    assert_only_the_durable_button_stops(kiosk)
    daemon.stop(signal.SIGKILL)
    run("umount", disk)
    run("mount", "-o", "loop", folder / "image", disk)
    client = daemon.start(kiosk.config())
    assert [client.trigger(name) for name in ("before", "ticket")] == ["disabled", "accepted"]


def test_the_daemon_starts_on_a_full_disk_with_what_it_had_stored(daemon, disk, kiosk):
    assert daemon.stop() == 0
    fill(disk)
    client = daemon.start(kiosk.config())
    assert [client.trigger(name) for name in ("before", "during", "ticket")] == ["disabled", "accepted", "unsaved"]
