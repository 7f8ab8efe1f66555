"""Input devices made through uinput. They last as long as this process."""

import os
import struct
from collections.abc import Iterable
from fcntl import ioctl
from pathlib import Path

import events as e
from waiting import wait_for

UI_DEV_CREATE, UI_DEV_SETUP, UI_ABS_SETUP, UI_GET_SYSNAME = 0x5501, 0x405C5503, 0x401C5504, 0x8020552C
UI_SET_EVBIT, UI_SET_PROPBIT = 0x40045564, 0x4004556E
UI_SET_CODE = {e.EV_KEY: 0x40045565, e.EV_REL: 0x40045566, e.EV_ABS: 0x40045567, e.EV_MSC: 0x40045568}
BUS_USB = 3
INPUTS = Path("/sys/class/input")


def packed(frame: Iterable[e.Event]) -> bytes:
    return b"".join(struct.pack("llHHi", 0, 0, *event) for event in (*frame, e.REPORT))


class Device:
    def __init__(self, name: str, codes: dict[int, list[int]], properties: Iterable[int] = ()) -> None:
        self.name = name
        self.descriptor = os.open("/dev/uinput", os.O_RDWR)
        for kind, of_kind in codes.items():
            ioctl(self.descriptor, UI_SET_EVBIT, kind)
            for code in of_kind:
                ioctl(self.descriptor, UI_SET_CODE[kind], code)
        for axis in codes.get(e.EV_ABS, []):
            maximum = 9 if axis == e.ABS_MT_SLOT else 4095
            ioctl(self.descriptor, UI_ABS_SETUP, struct.pack("H6i", axis, 0, 0, maximum, 0, 0, 0))
        for bit in properties:
            ioctl(self.descriptor, UI_SET_PROPBIT, bit)
        ioctl(self.descriptor, UI_DEV_SETUP, struct.pack("4H80sI", BUS_USB, 0x1209, 1, 1, name.encode(), 0))
        ioctl(self.descriptor, UI_DEV_CREATE)
        folder = ioctl(self.descriptor, UI_GET_SYSNAME, bytes(32)).rstrip(b"\0").decode()
        (handler,) = (INPUTS / folder).glob("event*")
        self.node = Path("/dev/input", handler.name)

    def send(self, frame: Iterable[e.Event]) -> None:
        os.write(self.descriptor, packed(frame))

    def open_clone(self) -> int:
        """Waits for another device of this name, and opens it as a desktop would."""
        return os.open(wait_for(self._find_clone, f"a clone of {self.name}"), os.O_RDONLY)

    def _find_clone(self) -> Path | None:
        for handler in INPUTS.glob("event*"):
            node = Path("/dev/input", handler.name)
            if node != self.node and node.exists() and (handler / "device/name").read_text().strip() == self.name:
                return node
        return None


def keyboard(name: str, scan_codes: bool = False) -> Device:
    return Device(name, {e.EV_KEY: list(range(1, e.KEY_F13 + 1))} | ({e.EV_MSC: [e.MSC_SCAN]} if scan_codes else {}))


def mouse(name: str) -> Device:
    return Device(name, {e.EV_KEY: [e.BTN_LEFT, e.BTN_RIGHT], e.EV_REL: [e.REL_X, e.REL_Y]})


def touchscreen(name: str) -> Device:
    axes = [e.ABS_X, e.ABS_Y, e.ABS_MT_SLOT, e.ABS_MT_POSITION_X, e.ABS_MT_POSITION_Y, e.ABS_MT_TRACKING_ID]
    return Device(name, {e.EV_KEY: [e.BTN_TOUCH], e.EV_ABS: axes}, [e.INPUT_PROP_DIRECT])
