"""What udev and the kernel say of a device reaches the engine and the clone."""

import os
import struct
from pathlib import Path

import pytest
from evdev import ecodes as e

from support.desktop import clones_of, nodes, opening_clones, start_filtering
from support.program import run, summary
from support.uinput import Touchscreen
from support.wait import wait_for

SOURCE = 'KERNEL=="event*", ATTRS{phys}=="py-evdev-uinput", '
CORNER = "{corner: {region: {x: 0%, y: 0%, width: 50%, height: 50%}}, rest: {region: anywhere}}"


@pytest.fixture
def rule(installed):
    file = Path("/run/udev/rules.d/59-test.rules")
    file.parent.mkdir(exist_ok=True)

    def rule(text):
        file.write_text(text + "\n")
        run("udevadm", "control", "--reload")

    yield rule
    file.unlink()
    run("udevadm", "control", "--reload")


def test_a_hidden_source_with_nine_numbers_has_a_visible_clone_that_is_turned_alike(rule, daemon, desktop, plug):
    rule(SOURCE + 'ENV{LIBINPUT_IGNORE_DEVICE}="1", ENV{LIBINPUT_CALIBRATION_MATRIX}="-1 0 1 0 -1 1 0 0 1"')
    screen = plug(Touchscreen)
    run("udevadm", "settle")
    desktop.open(start_filtering(daemon, screen, CORNER))
    client = daemon.subscribe()
    screen.press((900, 900))
    assert summary(client.verdicts(1)) == [("corner", "accepted")]
    assert "10.00/10.00" in desktop.wait_for("TOUCH_DOWN")[0]
    assert desktop.events("DEVICE_ADDED", node=screen.path) == []
    assert "calibration" not in daemon.log()


def test_axes_that_udev_changes_later_move_the_regions_and_remake_the_clone(rule, daemon, plug, read):
    screen = plug(Touchscreen)
    clone = read(start_filtering(daemon, screen, CORNER))
    client = daemon.subscribe()
    run("udevadm", "trigger", "--settle", screen.path)
    screen.press((700, 700))
    assert summary(client.verdicts(1)) == [("rest", "accepted")]
    wait_for(lambda: clone.values(e.EV_KEY, e.BTN_TOUCH) == [1, 0], "a tap on the same clone")

    # What an entry in the hwdb comes to.
    rule(SOURCE + 'ENV{EVDEV_ABS_35}="0:1999", ENV{EVDEV_ABS_36}="0:1999"\n' + SOURCE + 'IMPORT{builtin}="keyboard"')
    run("udevadm", "trigger", "--settle", screen.path)
    assert read(screen.path).absinfo(e.ABS_MT_POSITION_X).max == 1999
    client.event("device", present=False)
    with opening_clones(screen):
        client.event("device", present=True)
    assert read(*clones_of(screen.path)).absinfo(e.ABS_MT_POSITION_X).max == 1999
    screen.press((701, 701))
    assert summary(client.verdicts(1)) == [("corner", "accepted")]


class WallScreen:
    """A HID touchscreen for 200 fingers. It comes through uhid, since uinput makes none with over 100."""

    CREATE, GET_REPORT, GET_REPORT_REPLY, INPUT = 11, 9, 10, 12
    name = "Test wall"
    # Report 1 is a tip switch, a contact's id, x, y and the count of contacts. Feature 2 is their maximum.
    DESCRIPTOR = bytes.fromhex(
        "050d 0904 a101 8501 0922 a102 0942 1500 2501 7508 9501 8102 0951 26ff00 8102"
        "0501 26e703 7510 0930 8102 0931 8102 c0 050d 0954 26ff00 7508 8102 8502 0955 26c800 b102 c0"
    )

    def __init__(self):
        run("modprobe", "hid-multitouch")
        self._uhid = os.open("/dev/uhid", os.O_RDWR)
        identity = self.name.encode(), b"", b"", len(self.DESCRIPTOR), e.BUS_USB, 0x1209, 2, 0, 0
        os.write(self._uhid, struct.pack("<I128s64s64sHHIIII", self.CREATE, *identity) + self.DESCRIPTOR)
        kind = None
        while kind != self.GET_REPORT:
            kind, request = struct.unpack_from("<II", os.read(self._uhid, 8192))
        os.write(self._uhid, struct.pack("<IIHHBB", self.GET_REPORT_REPLY, request, 0, 2, 2, 200))
        (self.path,) = wait_for(lambda: nodes("name", self.name), "the wall's node")

    def unplug(self):
        os.close(self._uhid)

    def fingers(self, count, are_down):
        for finger in range(count):
            report = struct.pack("<BBBHHB", 1, are_down, finger, 9 * finger + 1, 500, 0 if finger else count)
            os.write(self._uhid, struct.pack("<IH", self.INPUT, len(report)) + report)


def test_a_screen_with_more_slots_than_uinput_takes_is_filtered(daemon, plug, read):
    wall = plug(WallScreen)
    clone = read(start_filtering(daemon, wall))
    assert (read(wall.path).absinfo(e.ABS_MT_SLOT).max, clone.absinfo(e.ABS_MT_SLOT).max) == (199, 99)

    def contacts():
        ids = clone.values(e.EV_ABS, e.ABS_MT_TRACKING_ID)
        return len(ids) - 2 * ids.count(-1)

    wall.fingers(105, True)
    wait_for(lambda: contacts() == 100, "a finger in each of the clone's slots")
    wall.fingers(105, False)
    wait_for(lambda: contacts() == 0 and clone.active_keys() == [], "every finger to lift")
