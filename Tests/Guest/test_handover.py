"""Taking a device from the desktop and giving it back leaves nothing down, and loses no tap."""

import itertools
import json
import os
import signal
import time

import pytest
from evdev import ecodes as e

from support.desktop import clones_of, start_filtering
from support.faults import in_background
from support.program import run, summary
from support.service import unit_property
from support.uinput import AbsoluteMouse, Pen, ProtocolAScreen, Remote, SingleTouchscreen, SlottedScreen
from support.wait import wait_for

TAPS = {"taps": {"region": "anywhere", "cooldown": 0}}


def config(*devices, access="filter", **settings):
    entries = {f"d{index}": {"name": each.name, "access": access, **settings} for index, each in enumerate(devices)}
    return json.dumps({"devices": entries, "buttons": TAPS})


def touches(desktop, node):
    return [kind for kind, _ in desktop.events("TOUCH_DOWN", "TOUCH_UP", "TOUCH_CANCEL", node=node)]


def wait_for_touches(desktop, node, count):
    """That many have come down and gone up. A cancel will not do, since cage takes no notice of one."""
    expected = ["TOUCH_DOWN"] * count + ["TOUCH_UP"] * count
    wait_for(lambda: sorted(touches(desktop, node)) == expected, f"{count} whole touches on {node}")


def test_fingers_that_rest_through_the_start_come_up_for_the_desktop_and_press_nothing(daemon, desktop, plug, read):
    # With one phys, libinput would take them for one tablet, and ignore touches while its pen is near.
    kinds = SlottedScreen, ProtocolAScreen, SingleTouchscreen, Pen, AbsoluteMouse
    devices = [plug(kind, phys=kind.__name__) for kind in kinds]
    screens = devices[:3]
    desktop.open(*(device.path for device in devices))
    sources = [read(device.path) for device in devices]
    wobble = itertools.cycle([(200, 200), (201, 201)])

    def report():
        position = next(wobble)
        for device in devices:
            device.down(position)
        time.sleep(0.1)
        for source in sources:
            source.events()

    report()
    with in_background(report):
        client = daemon.start(config(*devices))
        client.ok("subscribe")
        for device in devices:
            daemon.wait_for_log(f"filtering {device.path}")
        clones = [read(*clones_of(device.path)) for device in devices]
    report()

    for screen in screens:
        wait_for(lambda screen=screen: touches(desktop, screen.path)[-1] == "TOUCH_UP", f"a lift on {screen.name}")
    for source in sources:
        last = {code: value for _, kind, code, value in source.events() if kind == e.EV_KEY}
        assert set(last.values()) == {0}, source.name

    screens[0].down((800, 200), slot=1)
    screens[0].up(slot=1, others=True)
    wait_for_touches(desktop, clones[0].path, 1)
    for device in devices:
        device.up((200, 200))
        device.press((800, 800))
    assert summary(client.verdicts(6)) == [("taps", "accepted")] * 6
    for clone, key, taps in zip(clones, [e.BTN_TOUCH] * 4 + [e.BTN_LEFT], [2, 1, 1, 1, 1], strict=True):
        wait_for(lambda c=clone, k=key, n=taps: c.values(e.EV_KEY, k) == [1, 0] * n, f"only taps on {clone.name}")
    assert client.button("taps")["counts"]["accepted"] == 6


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_screen_that_is_given_back_under_a_finger_works_with_several(daemon, desktop, plug, end):
    screen = plug(SlottedScreen)
    desktop.open(screen.path)
    # The last slot that the desktop hears of is not the one that the kernel will be in.
    screen.down((100, 100), slot=2)
    screen.up(slot=2)
    daemon.start(config(screen))
    daemon.wait_for_log("filtering")
    (clone,) = clones_of(screen.path)
    desktop.open(clone)
    slot = 0 if end == signal.SIGKILL else 3
    screen.down((200, 200), slot)
    desktop.wait_for("TOUCH_DOWN", node=clone)

    daemon.stop(end)
    if end == signal.SIGKILL:
        desktop.wait_for("TOUCH_CANCEL", node=clone)
    else:
        wait_for_touches(desktop, clone, 1)

    screen.up(slot=slot)
    screen.down((300, 300), slot)
    screen.down((400, 400), slot=1)
    screen.up(slot=slot, others=True)
    screen.up(slot=1)
    wait_for_touches(desktop, screen.path, 3)


def test_the_service_leaves_the_source_to_the_desktop_until_that_keeps_the_clone_open(service_with, plug, read):
    with service_with(config(SlottedScreen)) as client:
        screen = plug(SlottedScreen)
        source = read(screen.path)
        (node,) = wait_for(lambda: clones_of(screen.path), "the clone")
        run("udevadm", "settle")
        # As Xorg probes a device, and for longer than the daemon waits where nobody opens it.
        taps, end = 0, time.monotonic() + 2.5
        while time.monotonic() < end:
            os.close(os.open(node, os.O_RDONLY))
            screen.press()
            taps += 1
        clone = read(node)
        client.event("device", present=True)
        screen.press()
        wait_for(lambda: clone.values(e.EV_KEY, e.BTN_TOUCH) == [1, 0], "a tap on the clone")
        assert source.values(e.EV_KEY, e.BTN_TOUCH) == [1, 0] * taps

        # Nor does it complain that udev has not yet let it open its own clone.
        match = f"_SYSTEMD_INVOCATION_ID={unit_property('InvocationID')}"
        log = wait_for(lambda: "filtering" in (out := run("journalctl", "-o", "cat", match).stdout) and out, "the log")
        assert "denied" not in log


def test_a_reload_with_other_settings_keeps_the_clone_and_the_grab_and_lifts_the_fingers(daemon, desktop, plug):
    screen = plug(SlottedScreen)
    clone = start_filtering(daemon, screen, json.dumps(TAPS))
    desktop.open(screen.path, clone)
    client = daemon.subscribe()
    screen.down((200, 200))
    screen.down((600, 600), slot=1)
    desktop.wait_for("TOUCH_DOWN", 2, node=clone)

    daemon.config.write_text(config(screen, radius="3%", rotate=90))
    client.ok("reload")
    wait_for_touches(desktop, clone, 2)
    screen.down((610, 610), slot=1)
    screen.up(slot=0, others=True)
    screen.up(slot=1)
    screen.press((900, 200))
    wait_for_touches(desktop, clone, 3)
    assert summary(client.verdicts(3)) == [("taps", "accepted")] * 3
    assert desktop.events("DEVICE_REMOVED") == touches(desktop, screen.path) == []

    # The rotation is not udev's, which is said once.
    daemon.config.write_text(config(screen, rotate=90))
    client.ok("reload")
    wait_for(lambda: daemon.log().count("filtering") == 3, "the second reload")
    (warning,) = [line for line in daemon.log().splitlines() if "xinput" in line]
    assert 'LIBINPUT_CALIBRATION_MATRIX="0 -1 1 1 0 0"' in warning and "InputClass" in warning

    screen.down((100, 900))
    desktop.wait_for("TOUCH_DOWN", 4, node=clone)
    daemon.config.write_text(config(screen, access="observe"))
    client.ok("reload")
    wait_for_touches(desktop, clone, 4)
    screen.up()
    screen.press((500, 100))
    wait_for_touches(desktop, screen.path, 1)


def test_a_held_power_key_or_any_key_of_an_exclusive_device_is_taken_at_once(daemon, plug, read):
    # logind may be running, and would put the guest to sleep for good.
    run("systemctl", "mask", "--runtime", "sleep.target", "suspend.target", "hibernate.target")
    remotes = {
        "exclusive": (plug(Remote, phys="exclusive"), e.KEY_A),
        "filter": (plug(Remote, phys="filter"), e.KEY_SUSPEND),
    }
    client = daemon.start("devices: {}")
    others = [read(remote.path) for remote, _ in remotes.values()]
    for remote, key in remotes.values():
        remote.down(key)
    daemon.config.write_text(json.dumps({"devices": {name: {"phys": name, "access": name} for name in remotes}}))
    client.ok("reload")
    assert [device["access"] for device in client.ok("status")["devices"]] == list(remotes)
    for other, (_, key) in zip(others, remotes.values(), strict=True):
        assert other.values(e.EV_KEY, key)[-1] == 0
    assert "waiting for KEY" not in daemon.log()
