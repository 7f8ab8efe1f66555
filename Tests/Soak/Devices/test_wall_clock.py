"""The wall clock jumps, as when a machine with no battery first reaches its time server."""

import time
from datetime import datetime

import pytest

from support.recovery import keyed
from support.uinput import Keyboard

YEAR = 365 * 86_400


def move_clock(seconds):
    time.clock_settime(time.CLOCK_REALTIME, time.time() + seconds)


@pytest.mark.parametrize("jump", [YEAR, -YEAR], ids=["forward", "back"])
def test_a_jump_ends_no_press_and_neither_shortens_nor_lengthens_a_timer(start_kiosk, jump):
    sleep = ["sleep", "600"]
    kiosk = start_kiosk(
        keyed(cool={"cooldown": "1h"}, long={"run": sleep, "timeout": "1h"}, short={"run": sleep, "timeout": "1s"})
    )
    client = kiosk.client
    client.ok("subscribe", events=["accepted", "finished"])
    kiosk.hold(Keyboard)
    assert [client.trigger(name) for name in ("cool", "long", "short")] == ["accepted"] * 3
    move_clock(jump)
    try:
        finished = client.event("finished", button="short")
        assert finished["outcome"] == "timeout" and finished["duration_ms"] >= 1000
        assert [client.trigger("cool"), client.trigger("long")] == ["cooldown", "busy"]
        assert kiosk.clones[Keyboard].is_down()
        kiosk.let_go(Keyboard)
        assert {kiosk.held_action(), kiosk.held_action()} == {("release", False), ("tap", False)}
        stamp = datetime.fromisoformat(client.ok("status")["recent"][-1]["time"])
        assert abs(stamp.timestamp() - time.time()) < 3600
        client.ok("reset", button="long")
        kiosk.assert_recovered()
    finally:
        move_clock(-jump)
