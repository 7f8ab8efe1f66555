"""A real suspend to RAM. It cuts the guest off from the host's files, so this file runs under `in-ram`."""

import time
from datetime import datetime
from pathlib import Path

import pytest

from support.uinput import Keyboard, Touchscreen


def suspend():
    Path("/sys/class/rtc/rtc0/wakealarm").write_text("+3")
    Path("/sys/power/state").write_text("mem")


def test_an_event_from_before_a_suspend_keeps_its_time(daemon, plug):
    keyboard = plug(Keyboard)
    client = daemon.start("{devices: {it: {name: Test keyboard}}, buttons: {a: {key: KEY_A}}}")
    before = time.time()
    keyboard.press()
    after = time.time()
    suspend()
    (verdict,) = client.ok("status", button="a")["recent"]
    assert before - 0.1 < datetime.fromisoformat(verdict["time"]).timestamp() < after + 0.1


@pytest.mark.parametrize("kind", [Keyboard, Touchscreen])
def test_a_suspend_interrupts_the_press_and_its_late_release_fires_nothing(kiosk, kind):
    kiosk.hold(kind)
    suspend()
    assert kiosk.held_action() == ("release", True)
    kiosk.wait_until_up(kind)
    kiosk.let_go(kind)
    kiosk.assert_recovered()
    assert kiosk.client.button("held")["counts"]["accepted"] == 2
