"""SYN_DROPPED on a filtered device."""

import pytest
from evdev import ecodes as e

from support.desktop import Reader, clones_of
from support.faults import scaled, stopped
from support.kiosk import HELD
from support.uinput import Keyboard, Panel, Touchscreen, at
from support.wait import wait_for


def overflow(source):
    """More events than the kernel keeps for a reader, and none that a button takes."""
    for index in range(600):
        if isinstance(source, Keyboard):
            source.frame((e.EV_KEY, e.KEY_Z, 1 - index % 2))
        else:
            source.frame(*at((index, index)))


@pytest.mark.parametrize("kind", [Keyboard, Touchscreen])
def test_a_hidden_release_ends_the_press_on_the_clone_too(kiosk, kind):
    for _ in range(scaled(5)):
        kiosk.hold(kind)
        with stopped(kiosk.pid):
            kiosk.let_go(kind)
            overflow(kiosk.sources[kind])
        assert kiosk.held_action() == ("release", True)
        kiosk.assert_recovered()


@pytest.mark.parametrize("kind", [Keyboard, Touchscreen])
def test_a_hidden_release_and_second_press_fire_nothing_when_that_ends(kiosk, kind):
    kiosk.hold(kind)
    with stopped(kiosk.pid):
        kiosk.let_go(kind)
        kiosk.sources[kind].down(HELD[kind])
        overflow(kiosk.sources[kind])
    assert kiosk.held_action() == ("release", True)
    kiosk.let_go(kind)
    kiosk.assert_recovered()
    assert kiosk.client.button("held")["counts"]["accepted"] == 2


def test_a_switch_that_went_off_unseen_goes_off_on_the_clone(daemon, plug):
    panel = plug(Panel)
    daemon.start("devices: {it: {name: Test panel, access: filter}}")
    clone = Reader(*clones_of(panel.path))
    panel.frame((e.EV_SW, e.SW_HEADPHONE_INSERT, 1))
    wait_for(lambda: clone.values(e.EV_SW, e.SW_HEADPHONE_INSERT) == [1], "the switch to go on")
    with stopped(daemon.process.pid):
        panel.frame((e.EV_SW, e.SW_HEADPHONE_INSERT, 0))
        overflow(panel)
    wait_for(lambda: clone.values(e.EV_SW, e.SW_HEADPHONE_INSERT) == [1, 0], "the switch to go off")
    clone.close()
