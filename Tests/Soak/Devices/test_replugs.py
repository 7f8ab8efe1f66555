"""Devices that come and go."""

import os

import pytest

from support.desktop import clones_of
from support.faults import assert_no_spin, no_descriptors, scaled
from support.uinput import Keyboard, Touchscreen
from support.wait import wait_for


def test_500_replugs_half_of_them_with_a_key_or_finger_down(kiosk):
    for index in range(scaled(500)):
        kind, is_down = (Keyboard, Touchscreen)[index % 2], index % 4 < 2
        if is_down:
            kiosk.hold(kind)
        kiosk.unplug(kind)
        if is_down:
            assert kiosk.held_action() == ("release", True)
        kiosk.plug(kind)
    kiosk.assert_recovered()


@pytest.mark.parametrize("spare", [0, 1])
def test_a_device_plugged_in_with_too_few_descriptors_is_filtered_when_they_return(kiosk, spare):
    before = len(os.listdir(f"/proc/{kiosk.pid}/fd"))
    kiosk.unplug(Keyboard)
    # The device's and its clone's. Closed any later, they would be spare too.
    wait_for(lambda: len(os.listdir(f"/proc/{kiosk.pid}/fd")) <= before - 2, "two descriptors to be closed")
    with no_descriptors(kiosk.pid, spare):
        kiosk.sources[Keyboard] = Keyboard()
        assert_no_spin(kiosk, 2)
        assert not clones_of(kiosk.sources[Keyboard].path)
        kiosk.hold(Touchscreen)
    kiosk.let_go(Touchscreen)
    kiosk.wait_for_clone(Keyboard)
    kiosk.assert_recovered()
    assert "Too many open files" in kiosk.daemon.log()
