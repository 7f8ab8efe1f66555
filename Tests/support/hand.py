"""Fingers that keep to a timetable, on a uinput touchscreen. For the guest only."""

import contextlib
import gc
import itertools
import os
import struct
import time
from dataclasses import dataclass

from evdev import ecodes as e

from support.desktop import Reader
from support.uinput import MULTITOUCH, Touchscreen, at, axis

LARGEST = 3999
EVENT = struct.Struct("16xHHi")


@dataclass(frozen=True)
class Sample:
    """Where a finger is, in percent of the screen. With no place, it comes up."""

    ms: float
    finger: int
    place: tuple[float, float] | None


class Glass(Touchscreen):
    name = "Test glass"
    capabilities = {
        e.EV_KEY: [e.BTN_TOUCH],
        e.EV_MSC: [e.MSC_TIMESTAMP],
        e.EV_ABS: [
            *(axis(code, LARGEST) for code in (e.ABS_X, e.ABS_Y, *MULTITOUCH)),
            axis(e.ABS_MT_SLOT, 9),
            axis(e.ABS_MT_TRACKING_ID, 65535),
        ],
    }

    def __init__(self):
        super().__init__()
        self._down = set()

    def play(self, samples):
        """Returns by how many milliseconds the worst gap between two frames was off.

        A grab hides the kernel's stamps from other readers. But the kernel stamps a frame during its `write`, so the
        clock's readings on both sides of that bound the stamp.
        """
        ordered = sorted(samples, key=lambda sample: sample.ms)
        frames = [(ms, self._encode(group)) for ms, group in itertools.groupby(ordered, lambda sample: sample.ms)]
        delays = []
        with undisturbed():
            start = time.monotonic() + 0.005
            for ms, data in frames:
                due = start + ms / 1000
                time.sleep(max(0, due - time.monotonic()))
                before = time.monotonic()
                os.write(self._uinput.fd, data)
                delays.append((before - due, time.monotonic() - due))
        errors = (max(this[1] - last[0], last[1] - this[0]) for last, this in itertools.pairwise(delays))
        return 1000 * max(errors, default=0)

    def lift_all(self):
        self.play([Sample(0, finger, None) for finger in self._down])

    def is_grabbed(self):
        """Asks with an event that desktops ignore, since trying a grab could get in the daemon's way."""
        with contextlib.closing(Reader(self.path)) as reader:
            self.frame((e.EV_MSC, e.MSC_TIMESTAMP, 0))
            return not reader.values(e.EV_MSC, e.MSC_TIMESTAMP)

    def _encode(self, samples):
        events = []
        for sample in samples:
            events.append((e.EV_ABS, e.ABS_MT_SLOT, sample.finger))
            if sample.place is None:
                self._down.remove(sample.finger)
                events.append((e.EV_ABS, e.ABS_MT_TRACKING_ID, -1))
                continue
            if sample.finger not in self._down:
                self._down.add(sample.finger)
                self._contacts += 1
                events.append((e.EV_ABS, e.ABS_MT_TRACKING_ID, self._contacts))
            # The kernel drops a value that has not changed, and no real finger lands twice on one unit.
            units = [round(percent / 100 * LARGEST) + self._contacts % 5 for percent in sample.place]
            events += at(units, MULTITOUCH)
            if sample.finger == min(self._down):
                events += at(units)
        events += [(e.EV_KEY, e.BTN_TOUCH, bool(self._down)), (e.EV_SYN, e.SYN_REPORT, 0)]
        return b"".join(EVENT.pack(*event) for event in events)


@contextlib.contextmanager
def undisturbed():
    gc.disable()
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))
    try:
        yield
    finally:
        os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
        gc.enable()
