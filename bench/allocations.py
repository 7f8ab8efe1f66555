"""Heap allocations in the live daemon for each motion frame that it forwards, and before it forwards a press."""

import itertools
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import events as e
import presses
from devices import Device, keyboard, mouse, touchscreen
from figures import Figure
from latency import COOLDOWN, REST_SECONDS
from programs import Programs
from waiting import take_answer

FRAMES = 200
WARM_UP_PRESSES, PRESSES = 3, 20
SETTLE_SECONDS = 0.2


class Counts(NamedTuple):
    """As in count-allocations.c."""

    everywhere: int
    presses: int
    before_forwarding: int


class Counter:
    def __init__(self, path: Path, tools: Path) -> None:
        self._path = path
        self.env = {"LD_PRELOAD": str(tools / "count-allocations.so"), "ALLOCATION_COUNTER": str(path)}
        path.write_bytes(struct.pack("3Q", 0, 0, 0))

    def read(self) -> Counts:
        counts = Counts(*struct.unpack("3Q", self._path.read_bytes()))
        if counts.everywhere == 0:
            raise RuntimeError("no allocation was counted at start-up, so the counter does not work")
        return counts


def two_finger_drag() -> Iterator[list[e.Event]]:
    for step in itertools.count():
        y = 100 + 4 * step
        frame = [(e.EV_KEY, e.BTN_TOUCH, 1), (e.EV_ABS, e.ABS_X, 1000 + step), (e.EV_ABS, e.ABS_Y, y)]
        # The kernel leaves out the values that have not changed.
        for slot, x in enumerate((1000 + step, 3000 + step)):
            frame += [(e.EV_ABS, e.ABS_MT_SLOT, slot), (e.EV_ABS, e.ABS_MT_TRACKING_ID, slot)]
            frame += [(e.EV_ABS, e.ABS_MT_POSITION_X, x), (e.EV_ABS, e.ABS_MT_POSITION_Y, y)]
        yield frame


class CountedDaemon:
    """Filters a mouse and a touchscreen, with every click and tap guarded."""

    def __init__(self, programs: Programs) -> None:
        self.mouse, self.screen = mouse("counted-mouse"), touchscreen("counted-screen")
        self.counter = Counter(programs.folder / "motion-allocations", programs.tools)
        programs.debounced(
            {self.mouse: "filter", self.screen: "filter"},
            {"click": {"key": "BTN_LEFT"}, "taps": {"region": "anywhere"}},
            self.counter.env,
        )
        self.clones = {device: device.open_clone() for device in (self.mouse, self.screen)}

    def measure(self) -> list[Figure]:
        return [
            self._per_frame("mouse motion", self.mouse, itertools.repeat(e.MOUSE_MOTION)),
            self._per_frame("a two-finger drag", self.screen, two_finger_drag()),
        ]

    def _per_frame(self, name: str, device: Device, frames: Iterator[list[e.Event]]) -> Figure:
        _warm_up, short, long = [self._forward(device, frames, count) for count in (FRAMES, FRAMES, 2 * FRAMES)]
        basis = f"{short} in {FRAMES} frames, {long} in {2 * FRAMES}"
        return Figure(f"Allocations a forwarded frame of {name}", (long - short) / FRAMES, limit=0, basis=basis)

    def _forward(self, device: Device, frames: Iterator[list[e.Event]], count: int) -> int:
        """Sends each frame once the last has reached the clone, and returns the number of allocations."""
        before = self.counter.read().everywhere
        for frame in itertools.islice(frames, count):
            device.send(frame)
            take_answer(self.clones[device])
        time.sleep(SETTLE_SECONDS)
        return self.counter.read().everywhere - before


class CountedPresses:
    """Filters a keyboard and a touchscreen."""

    def __init__(self, programs: Programs) -> None:
        self.keys, self.screen = keyboard("pressed-keys"), touchscreen("pressed-screen")
        self.counter = Counter(programs.folder / "press-allocations", programs.tools)
        command, _ = programs.announcement("counted-command")
        buttons = {
            "plain": {"key": "KEY_F13", **COOLDOWN},
            "working": {"key": "KEY_F12", "run": command, "while_busy": "parallel", **COOLDOWN},
            "taps": {"region": "anywhere", **COOLDOWN},
        }
        programs.debounced({self.keys: "filter", self.screen: "filter"}, buttons, self.counter.env, wakes=self.screen)
        self.clones = {device: device.open_clone() for device in (self.keys, self.screen)}

    def measure(self) -> list[Figure]:
        return [
            self._per_press("a key", self.keys, presses.of_key()),
            self._per_press("a key with a command", self.keys, presses.of_key(e.KEY_F12)),
            self._per_press("a multitouch tap", self.screen, presses.multitouch_taps(presses.scattered())),
        ]

    def _per_press(self, name: str, device: Device, source: Iterator[presses.Press]) -> Figure:
        first, later = [self._forward(device, source, count) for count in (WARM_UP_PRESSES, PRESSES)]
        basis = f"{later} in {PRESSES} presses, after {first} in the first {WARM_UP_PRESSES}"
        return Figure(f"Allocations before {name} is forwarded", later / PRESSES, limit=0, basis=basis)

    def _forward(self, device: Device, source: Iterator[presses.Press], count: int) -> int:
        before = self.counter.read()
        for press in itertools.islice(source, count):
            for frame in press:
                device.send(frame)
                take_answer(self.clones[device])
            time.sleep(REST_SECONDS)
        after = self.counter.read()
        if (seen := after.presses - before.presses) != count:
            raise RuntimeError(f"the counter saw {seen} of {count} presses go from read to write on one thread")
        return after.before_forwarding - before.before_forwarding
