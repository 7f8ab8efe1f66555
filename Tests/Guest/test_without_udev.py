"""Hotplug where udev is not running, as in a container. This file has a boot of its own."""

from pathlib import Path

from support.program import summary
from support.uinput import Keyboard


def test_a_device_is_found_lost_and_found_again(daemon, plug):
    assert not Path("/run/udev/control").exists(), "this test needs a guest without --systemd"
    client = daemon.start("devices: {keys: {name: Test keyboard}}\nbuttons: {a: {key: KEY_A, cooldown: 0}}")
    client.ok("subscribe")
    for _ in range(2):
        keyboard = plug(Keyboard)
        client.event("device", device="keys", present=True)
        keyboard.press()
        assert summary(client.verdicts(1)) == [("a", "accepted")]
        keyboard.unplug()
        client.event("device", device="keys", present=False)
