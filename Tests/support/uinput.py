"""Input devices made through the kernel's uinput. For the guest only."""

import time

from evdev import AbsInfo, UInput
from evdev import ecodes as e


class Device:
    """Plugged in once made. `down` and `up` work its usual input."""

    name: str
    capabilities: dict
    properties = ()

    def __init__(self):
        self._uinput = UInput(self.capabilities, self.name, vendor=0x1209, product=1, input_props=self.properties)
        self.path = self._uinput.device.path

    def unplug(self):
        self._uinput.close()

    def frame(self, *events):
        for event in events:
            self._uinput.write(*event)
        self._uinput.syn()

    def press(self, *what):
        """Takes 100 ms, and stays up for well over the default `chatter`."""
        self.down(*what)
        time.sleep(0.02)
        self.up(*what)
        time.sleep(0.08)


class Keyboard(Device):
    name = "Test keyboard"
    capabilities = {e.EV_KEY: range(e.KEY_ESC, e.KEY_F10)}

    def down(self, key=e.KEY_A):
        self.frame((e.EV_KEY, key, 1))

    def up(self, key=e.KEY_A):
        self.frame((e.EV_KEY, key, 0))


class Mouse(Device):
    name = "Test mouse"
    capabilities = {e.EV_KEY: [e.BTN_LEFT, e.BTN_RIGHT, e.BTN_MIDDLE], e.EV_REL: [e.REL_X, e.REL_Y]}

    def down(self):
        self.frame((e.EV_KEY, e.BTN_LEFT, 1))

    def up(self):
        self.frame((e.EV_KEY, e.BTN_LEFT, 0))


def axis(code, maximum):
    return code, AbsInfo(value=0, min=0, max=maximum, fuzz=0, flat=0, resolution=0)


class Touchscreen(Device):
    """Multitouch B with single-touch axes beside it, each from 0 to 999."""

    name = "Test touchscreen"
    properties = (e.INPUT_PROP_DIRECT,)
    capabilities = {
        e.EV_KEY: [e.BTN_TOUCH],
        e.EV_ABS: [
            *(axis(code, 999) for code in (e.ABS_X, e.ABS_Y, e.ABS_MT_POSITION_X, e.ABS_MT_POSITION_Y)),
            axis(e.ABS_MT_SLOT, 9),
            axis(e.ABS_MT_TRACKING_ID, 65535),
        ],
    }
    _contacts = 0

    def down(self, position=(750, 750)):
        x, y = position
        self._contacts += 1
        self.frame(
            (e.EV_ABS, e.ABS_MT_TRACKING_ID, self._contacts),
            (e.EV_ABS, e.ABS_MT_POSITION_X, x),
            (e.EV_ABS, e.ABS_MT_POSITION_Y, y),
            (e.EV_KEY, e.BTN_TOUCH, 1),
            (e.EV_ABS, e.ABS_X, x),
            (e.EV_ABS, e.ABS_Y, y),
        )

    def up(self, position=None):
        self.frame((e.EV_ABS, e.ABS_MT_TRACKING_ID, -1), (e.EV_KEY, e.BTN_TOUCH, 0))
