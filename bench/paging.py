"""The major faults that a press costs once the kernel has taken back the daemon's pages.

The guest has no swap, so only the pages of files go. They come back from the host's share.
"""

import ctypes
import errno
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import presses
import usage
from devices import touchscreen
from figures import Figure
from latency import MULTITOUCH, TAPS, Subject, start_relay
from programs import Programs
from waiting import take_answer

SYS_PROCESS_MADVISE, MADV_PAGEOUT = 440, 21
SETTLE_SECONDS = 0.5

libc = ctypes.CDLL(None, use_errno=True)


def page_out(pid: int) -> None:
    process, cpus = os.pidfd_open(pid), os.sched_getaffinity(0)
    mappings = [line.split()[0] for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if " /" in line]
    # Each CPU keeps the pages that it last read in a list that only a call on that CPU empties.
    for cpu in cpus:
        os.sched_setaffinity(0, {cpu})
        for mapping in mappings:
            start, end = (int(address, 16) for address in mapping.split("-"))
            span = (ctypes.c_size_t * 2)(start, end - start)
            result = libc.syscall(SYS_PROCESS_MADVISE, process, span, ctypes.c_size_t(1), MADV_PAGEOUT, 0)
            # A locked mapping is refused as invalid.
            if result < 0 and (code := ctypes.get_errno()) != errno.EINVAL:
                raise OSError(code, f"page out {mapping} of process {pid}: {os.strerror(code)}")
    os.sched_setaffinity(0, cpus)
    os.close(process)
    # Pages that it had not mapped would otherwise come back from the cache, by a minor fault.
    Path("/proc/sys/vm/drop_caches").write_text("1")


class PagedOut:
    """A daemon that filters a touchscreen, and a relay, whose files no other process has mapped."""

    def __init__(self, programs: Programs) -> None:
        folder, screen = programs.tools / "pageable", touchscreen("paged")
        own = replace(programs, binary=folder / "debounced", tools=folder)
        pids = own.debounced({screen: "filter"}, {"taps": TAPS}, {"LD_LIBRARY_PATH": str(folder)}, wakes=screen)
        self.daemon = Subject("debounced", pids, screen, screen.open_clone(), MULTITOUCH)
        self.relay = start_relay(own, "paged relay", MULTITOUCH)

    def measure(self) -> Iterator[Figure]:
        taps = MULTITOUCH.presses()
        if not (control := self._faults(self.relay, next(taps))):
            raise RuntimeError("the relay, which locks nothing, had no major fault, so paging out does not work")
        # Locking only the pages that have been used would pass the second and fail the first.
        for which in "the first tap", "a later tap":
            faults = self._faults(self.daemon, next(taps))
            yield Figure(
                f"Major faults for {which} after paging out", faults, limit=0, basis=f"the relay has {control}"
            )

    def _faults(self, subject: Subject, press: presses.Press) -> int:
        (pid,) = subject.pids
        page_out(pid)
        before = usage.major_faults(pid)
        for frame in press:
            subject.device.send(frame)
            take_answer(subject.answer)
        time.sleep(SETTLE_SECONDS)
        return usage.major_faults(pid) - before
