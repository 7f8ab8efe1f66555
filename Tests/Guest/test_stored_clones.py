"""Clones in systemd's descriptor store, as libinput sees them."""

import json
import os
import signal

import pytest
from evdev import ecodes as e

from support.desktop import clone_identity, clones_of
from support.program import run
from support.service import CONFIG_FILE, SOCKET, crash, forget_last_good, stored_descriptors, unit_property
from support.uinput import Keyboard, ProtocolAScreen, SlottedScreen
from support.wait import wait_for

# A filtered device has its clone stored, and a descriptor for its queue.
EACH = 2


def filtering(*phys, entry="d"):
    devices = {f"{entry}{index}": {"phys": each, "access": "filter"} for index, each in enumerate(phys)}
    return json.dumps({"devices": devices, "buttons": {}})


def keys(desktop, node):
    return [(details.split()[0], details.split()[-1]) for _, details in desktop.events("KEYBOARD_KEY", node=node)]


def strokes(*names):
    return [(name, state) for name in names for state in ("pressed", "released")]


def touches(desktop, node):
    return [kind for kind, _ in desktop.events("TOUCH_DOWN", "TOUCH_UP", "TOUCH_CANCEL", node=node)]


def wait_until_read(count):
    def devices():
        return json.loads(run("debounced", "status", "--json").stdout)["devices"]

    wait_for(lambda: len(devices()) == count, "the grabs")


def test_the_desktop_keeps_each_clone_through_a_reload_a_restart_and_a_crash(service_with, desktop, plug):
    first, twin = plug(Keyboard, phys="keys"), plug(Keyboard, phys="keys")
    screen, listed = plug(SlottedScreen, phys="screen"), plug(ProtocolAScreen, phys="screen")
    devices = first, twin, screen, listed
    with service_with(filtering("keys", "screen")):
        wait_for(lambda: stored_descriptors() == 4 * EACH, "the clones to be stored")
        clones = {device: clones_of(device.path)[0] for device in devices}
        desktop.open(*(device.path for device in devices), *clones.values())

        CONFIG_FILE.write_text(filtering("screen", "keys", entry="renamed"))
        run("systemctl", "reload", "debounced")
        for count, end in enumerate([lambda: run("systemctl", "restart", "debounced"), crash]):
            first.down(e.KEY_A)
            twin.down(e.KEY_B)
            screen.down((200, 200), slot=3)
            listed.down((300, 300))
            for device in screen, listed:
                desktop.wait_for("TOUCH_DOWN", count + 1, node=clones[device])
            end()
            # These are lifted while the fingers are still down, and their real lifts add nothing.
            for device in screen, listed:
                desktop.wait_for("TOUCH_UP", count + 1, node=clones[device])
            for device in first, twin:
                desktop.wait_for("KEYBOARD_KEY", 2 * count + 2, node=clones[device])
            first.up(e.KEY_A)
            twin.up(e.KEY_B)
            screen.up(slot=3)
            listed.up(None)
            wait_until_read(4)

        first.press(e.KEY_C)
        twin.press(e.KEY_D)
        for device in screen, listed:
            device.press((700, 700))
            desktop.wait_for("TOUCH_UP", 3, node=clones[device])
            assert touches(desktop, clones[device]) == ["TOUCH_DOWN", "TOUCH_UP"] * 3
            assert touches(desktop, device.path) == []
        assert keys(desktop, clones[first]) == strokes("KEY_A", "KEY_A", "KEY_C")
        assert keys(desktop, clones[twin]) == strokes("KEY_B", "KEY_B", "KEY_D")
        assert keys(desktop, first.path) == keys(desktop, twin.path) == desktop.events("DEVICE_REMOVED") == []
        assert stored_descriptors() == 4 * EACH

        twin.unplug()
        desktop.wait_for("DEVICE_REMOVED", node=clones[twin])
        wait_for(lambda: stored_descriptors() == 3 * EACH, "systemd to let go of the clone")
    for clone in clones.values():
        desktop.wait_for("DEVICE_REMOVED", node=clone)


@pytest.fixture
def obstacle():
    """Makes each start fail, by putting a folder in the socket's place."""

    def place():
        SOCKET.unlink()
        SOCKET.mkdir()

    yield place
    if SOCKET.is_dir():
        SOCKET.rmdir()


def test_while_starts_fail_the_sources_work_and_then_only_clones_that_still_fit_stay(
    service_with, obstacle, plug, read
):
    kept, replugged, freed = (plug(Keyboard, phys=phys) for phys in ("kept", "replugged", "freed"))
    changed = plug(SlottedScreen, phys="changed")
    with service_with(filtering("kept", "replugged", "freed", "changed")):
        wait_for(lambda: stored_descriptors() == 4 * EACH, "the clones to be stored")
        before = {clone_identity(device) for device in (kept, replugged, changed)}
        source, clone = read(kept.path), read(*clones_of(kept.path))
        kept.down(e.KEY_A)
        wait_for(clone.active_keys, "the key on the clone")

        obstacle()
        os.kill(int(unit_property("MainPID")), signal.SIGKILL)
        wait_for(lambda: not clone.active_keys(), "a start that fails to lift the key")
        kept.up(e.KEY_A)
        kept.press(e.KEY_B)
        assert (source.values(e.EV_KEY, e.KEY_B), clone.values(e.EV_KEY, e.KEY_B)) == ([1, 0], [])

        replugged.unplug()
        replugged = plug(Keyboard, phys="replugged")
        read(changed.path).set_absinfo(e.ABS_MT_POSITION_X, max=1999)
        CONFIG_FILE.write_text(filtering("kept", "replugged", "changed"))
        run("udevadm", "settle")
        SOCKET.rmdir()
        wait_for(lambda: unit_property("SubState") == "running", "a start that succeeds")
        wait_until_read(3)
        assert [clone_identity(each) in before for each in (kept, replugged, changed)] == [True, False, False]
        assert read(*clones_of(changed.path)).absinfo(e.ABS_MT_POSITION_X).max == 1999
        assert (clones_of(freed.path), stored_descriptors()) == ([], 3 * EACH)

        # No start follows a wrong configuration that has no last good one.
        forget_last_good()
        CONFIG_FILE.write_text("nonsense: 1\n")
        run("systemctl", "restart", "debounced", status=1)
        wait_for(lambda: not clones_of(kept.path), "the clones to go")
