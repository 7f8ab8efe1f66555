"""Heap allocations in the live daemon for each motion frame that it forwards."""

import itertools
import sys
import time
from collections.abc import Iterator

import events as e
from devices import Device, mouse, touchscreen
from figures import Figure
from programs import Programs
from waiting import take_answer

FRAMES = 200
SETTLE_SECONDS = 0.2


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
        self.counter = programs.folder / "allocations"
        self.counter.write_bytes(bytes(8))
        programs.debounced(
            {self.mouse: "filter", self.screen: "filter"},
            {"click": {"key": "BTN_LEFT"}, "taps": {"region": "anywhere"}},
            {"LD_PRELOAD": str(programs.tools / "count-allocations.so"), "ALLOCATION_COUNTER": str(self.counter)},
        )
        self.clones = {device: device.open_clone() for device in (self.mouse, self.screen)}
        if self._count() == 0:
            raise RuntimeError("no allocation was counted at start-up, so the counter does not work")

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
        before = self._count()
        for frame in itertools.islice(frames, count):
            device.send(frame)
            take_answer(self.clones[device])
        time.sleep(SETTLE_SECONDS)
        return self._count() - before

    def _count(self) -> int:
        return int.from_bytes(self.counter.read_bytes(), sys.byteorder)
