"""guest.py PART BINARY TOOLS FIGURES: the measurements that need a kernel with uinput. For the guest only."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import disks
import footprint
import latency
import scans
from figures import Figure, append
from motion import ObservedMouse
from paging import PagedOut
from programs import Programs

# Starting a command is slow.
PRESSES, COMMAND_PRESSES = 400, 30

SHELL_FILES = "/bin/sh", "/lib64/ld-linux-x86-64.so.2", "/lib/x86_64-linux-gnu/libc.so.6", "/etc/ld.so.cache"


def move_to_memory(path: Path) -> None:
    """Makes the guest's overlay copy a file, and the links that lead to it, from the host's share.

    Opening a shared file takes round trips to the host. triggerhappy, which starts a shell, would pay for most.
    """
    for step in (*reversed(path.parents), path):
        if step.is_symlink() or step.is_file():
            status = step.lstat()
            os.utime(step, ns=(status.st_atime_ns, status.st_mtime_ns), follow_symlinks=False)
        if step.is_symlink():
            move_to_memory(step.parent / step.readlink())


def measure(programs: Programs) -> Iterator[Figure]:
    for path in (*map(Path, SHELL_FILES), programs.tools / "announce"):
        move_to_memory(path)
    # A new device wakes every debounced, so all are made before anything is measured.
    observed, paged = ObservedMouse(programs), PagedOut(programs)
    command, triggerhappy = latency.start_command(programs), latency.start_triggerhappy(programs)
    sized = [latency.start_filter(programs, "multitouch", latency.MULTITOUCH), command, triggerhappy]

    times = latency.timings(programs, sized, COMMAND_PRESSES)
    yield latency.compare(times, "Press to command", command, triggerhappy, limit=0.5, aim=0.25)
    workers_gone = time.monotonic() + disks.SETTLE_SECONDS
    yield from footprint.memory(sized)
    yield observed.measure()
    time.sleep(max(0, workers_gone - time.monotonic()))
    yield from footprint.wake_ups(sized)
    # Last, since it empties the page cache.
    yield from paged.measure()


if __name__ == "__main__":
    parts: dict[str, Callable[[Programs], Iterable[Figure]]] = {
        "guest": measure,
        "delays": lambda programs: latency.short_paths(programs, PRESSES),
        "scans": scans.measure,
        "history-delay": disks.measure_delay,
        "writes": disks.measure_writes,
    }
    part = parts[sys.argv[1]]
    binary, tools, results = map(Path, sys.argv[2:])
    append(part(Programs(binary, tools, Path(tempfile.mkdtemp(dir="/run")))), results)
