"""What libinput, and so a desktop, sees of a filtered device."""

import os
import re
import signal
from pathlib import Path
from types import SimpleNamespace

import pytest
from evdev import ecodes as e

from support.client import Client
from support.desktop import clones_of, nodes, start_filtering
from support.program import run
from support.service import CONFIG_FILE, SOCKET, unit_property
from support.uinput import Keyboard, Touchscreen, at
from support.wait import wait_for

# Longer than any delay that emulation can put between two taps.
TAPS = "{taps: {region: anywhere, cooldown: 1h}}"
# Neither line matches a clone.
RULES = """
KERNEL!="event*", GOTO="end"
ATTRS{phys}=="py-evdev-uinput", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 -1 1 1 0 0"
ATTRS{idVendor}=="0627", ENV{LIBINPUT_CALIBRATION_MATRIX}="0 -1 1 1 0 0", ENV{WL_OUTPUT}="HDMI-A-2"
ATTRS{phys}=="py-evdev-uinput", ATTRS{name}=="Test keyboard", ENV{ID_INPUT_KEYBOARD}="", ENV{ID_SEAT}="seat1", \
  ENV{WL_SEAT}="left", ENV{XKBLAYOUT}="de", ENV{MOUSE_DPI}="400@125 *800@125", ENV{ID_INPUT_SWITCH}="1"
LABEL="end"
"""


def position(details):
    """In thousandths of the screen, which are the test screen's own units."""
    return tuple(round(float(percent) * 10) for percent in re.search(r"([\d.]+)/ *([\d.]+)", details).groups())


def strokes(desktop, count):
    """The positions of each contact, in the order they began, once that many have lifted."""
    desktop.wait_for("TOUCH_UP", count)
    paths, by_slot = [], {}
    for kind, details in desktop.events("TOUCH_DOWN", "TOUCH_MOTION"):
        slot = details.split()[0]
        if kind == "TOUCH_DOWN":
            paths.append([])
            by_slot[slot] = paths[-1]
        by_slot[slot].append(position(details))
    return paths


def udev_properties(node):
    run("udevadm", "settle")
    return dict(line.split("=", 1) for line in run("udevadm", "info", "--query=property", node).stdout.splitlines())


@pytest.fixture
def local_rules(installed):
    file = Path("/run/udev/rules.d/99-test.rules")
    file.parent.mkdir(exist_ok=True)
    file.write_text(RULES)
    run("udevadm", "control", "--reload")
    yield
    file.unlink()
    run("udevadm", "control", "--reload")


def test_a_double_tap_arrives_as_one_and_a_tap_elsewhere_arrives(daemon, desktop, plug):
    screen = plug(Touchscreen)
    desktop.open(screen.path, start_filtering(daemon, screen, TAPS))
    for tap in (200, 200), (210, 205), (800, 200):
        screen.press(tap)
    assert strokes(desktop, 2) == [[(200, 200)], [(800, 200)]]


def test_a_scroll_from_where_a_tap_just_was_and_a_pinch_arrive_whole(daemon, desktop, plug):
    screen = plug(Touchscreen)
    desktop.open(screen.path, start_filtering(daemon, screen, TAPS))
    scroll = [(200, y) for y in range(200, 900, 100)]
    pinch = [(x, 500) for x in range(500, 300, -40)], [(x, 500) for x in range(600, 800, 40)]
    screen.press(scroll[0])
    screen.stroke(scroll)
    screen.stroke(*pinch)
    assert strokes(desktop, 4) == [[scroll[0]], scroll, *pinch]


def test_positions_on_a_rotated_screen_equal_those_without_the_daemon(local_rules, daemon, desktop, plug):
    screen = plug(Touchscreen)
    desktop.open(screen.path)
    screen.press((100, 300))
    clone = start_filtering(daemon, screen, TAPS)
    desktop.open(clone)
    screen.press((100, 300))
    assert strokes(desktop, 2) == [[(700, 100)]] * 2
    assert len(desktop.events("TOUCH_DOWN", node=clone)) == 1


def test_a_calibration_keyed_on_usb_attributes_holds_for_the_clone(local_rules, daemon, desktop, read):
    name = "QEMU QEMU USB Tablet"
    (node,) = wait_for(lambda: nodes("name", name), "QEMU's usb-tablet")
    run("udevadm", "trigger", "--settle", node)
    clone = start_filtering(daemon, SimpleNamespace(name=name, path=node))
    desktop.open(clone)
    # What is written to a node comes back as if the device had sent it.
    tablet = read(node)
    for event in *at((3277, 9830)), (e.EV_SYN, e.SYN_REPORT, 0):
        tablet.write(*event)
    assert position(desktop.wait_for("POINTER_MOTION_ABSOLUTE", node=clone)[-1]) == (700, 100)
    assert udev_properties(clone)["WL_OUTPUT"] == "HDMI-A-2"
    assert "lacks the calibration" not in daemon.log()


def test_the_clone_has_the_kinds_seat_and_settings_that_udev_gave_its_source(local_rules, daemon, plug):
    keyboard = plug(Keyboard)
    source = udev_properties(keyboard.path)
    clone = udev_properties(start_filtering(daemon, keyboard))
    for name in "ID_INPUT_KEY", "ID_INPUT_SWITCH", "ID_SEAT", "WL_SEAT", "XKBLAYOUT", "MOUSE_DPI":
        assert clone[name] == source[name]
    assert "ID_INPUT_KEYBOARD" not in clone
    assert clone["DEVNAME"] != source["DEVNAME"]


@pytest.fixture
def service(installed):
    CONFIG_FILE.write_text("devices: {keys: {name: Test keyboard, access: filter}}\nbuttons: {keys: {key: any}}\n")
    run("systemctl", "start", "debounced")
    client = Client(SOCKET)
    yield client
    client.close()
    run("systemctl", "stop", "debounced")


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def test_when_the_service_fails_no_key_is_stuck_and_the_real_device_works(service, desktop, plug, sent):
    keyboard = plug(Keyboard)
    wait_for(service.device_names, "the keyboard to be grabbed")
    (clone,) = clones_of(keyboard.path)
    desktop.open(keyboard.path, clone)
    keyboard.down(e.KEY_A)
    desktop.wait_for("KEYBOARD_KEY", node=clone)

    # So that the daemon that systemd starts next leaves the keyboard alone.
    CONFIG_FILE.write_text("devices: {}\n")
    os.kill(int(unit_property("MainPID")), sent)
    desktop.wait_for("DEVICE_REMOVED", node=clone)
    wait_for(lambda: unit_property("NRestarts") == "1", "the restart")
    keyboard.up(e.KEY_A)
    keyboard.press(e.KEY_B)
    keys = [(details.split()[0], details.split()[-1]) for details in desktop.wait_for("KEYBOARD_KEY", 4)]
    assert keys == [("KEY_A", "pressed"), ("KEY_A", "released"), ("KEY_B", "pressed"), ("KEY_B", "released")]
