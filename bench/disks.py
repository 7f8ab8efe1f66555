"""What the history costs on ext4: delay, bytes written, wake-ups and memory. For the guest only."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import latency
import usage
from devices import keyboard
from figures import Figure
from latency import BUTTON, KEY, Subject
from programs import Programs
from waiting import take_answer, wait_for

TIMED_PRESSES = 400
# Four of the kernel's 30 s rounds of writing back.
PRESSES, WARM_UP_PRESSES, SCALED_TO = 120, 7, 1000
# The history is written within 5 s, and Dispatch's spare workers exit 5 s after that.
SETTLE_SECONDS, IDLE_SECONDS = 12, 10
SECTOR = 512


class Disk:
    """One of those that bench/run gives the guest, by the name of its image."""

    def __init__(self, programs: Programs, name: str) -> None:
        (self._block,) = (each.parent for each in Path("/sys/block").glob("vd*/serial") if each.read_text() == name)
        folder = programs.folder / f"{name}.disk"
        folder.mkdir()
        subprocess.run(["mount", f"/dev/{self._block.name}", folder], check=True)
        self.state = folder / "state"

    def written(self) -> int:
        """Bytes that have reached the device, journal and all, once nothing waits in the page cache."""
        subprocess.run(["sync", "--file-system", self.state], check=True)
        return int((self._block / "stat").read_text().split()[6]) * SECTOR


def load_drivers() -> None:
    subprocess.run(["modprobe", "-a", "virtio_blk", "ext4"], check=True)


def start(
    programs: Programs, name: str, disk: Disk, button: Mapping[str, object], settings: Mapping[str, object]
) -> Subject:
    device = keyboard(name.replace(" ", "-"))
    pids = programs.debounced({device: "filter"}, {"button": button}, settings=settings, state=disk.state)
    return Subject(name, pids, device, device.open_clone(), KEY, forwards=True)


def measure_delay(programs: Programs) -> Iterator[Figure]:
    load_drivers()
    on = start(programs, "on", Disk(programs, "empty-1"), BUTTON, {})
    off = start(programs, "off", Disk(programs, "empty-2"), BUTTON, {"history": "off"})
    times = latency.timings(programs, [on, off], TIMED_PRESSES)
    yield latency.compare(times, "Key to clone with the history on", on, off, limit=1.05)


@dataclass(frozen=True)
class Writer:
    subject: Subject
    disk: Disk
    has_target: bool


def press_each_second(subjects: list[Subject], count: int) -> None:
    """A press that was not accepted would never reach the clone, and so raise."""
    begin, (down, up) = time.monotonic(), next(KEY.presses())
    for second in range(count):
        for frame, offset in (down, 0), (up, 0.2):
            time.sleep(max(0, begin + second + offset - time.monotonic()))
            for subject in subjects:
                subject.device.send(frame)
            for subject in subjects:
                take_answer(subject.answer)
        # Making up for a stall would be a mash.
        begin = max(begin, time.monotonic() - second - 0.4)
    time.sleep(max(0, begin + count - time.monotonic()))


def stop(pid: int) -> None:
    os.kill(pid, signal.SIGTERM)
    wait_for(lambda: os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT), "debounced to stop")


def idle(writers: list[Writer]) -> Iterator[Figure]:
    time.sleep(SETTLE_SECONDS)
    pids = [pid for writer in writers for pid in writer.subject.pids]
    written, switches = sum(writer.disk.written() for writer in writers), usage.context_switches(pids)
    time.sleep(IDLE_SECONDS)
    wake_ups = usage.growth(switches, usage.context_switches(pids))
    yield Figure(f"Wake-ups in {IDLE_SECONDS} idle seconds, with a history", wake_ups, limit=0)
    written = sum(writer.disk.written() for writer in writers) - written
    yield Figure(f"Written in {IDLE_SECONDS} idle seconds, with a history", written, " bytes", limit=0)


def measure_writes(programs: Programs) -> Iterator[Figure]:
    load_drivers()
    command = [str(programs.tools / "announce"), "/dev/null"]
    plain: dict[str, object] = {"key": "KEY_F13", "run": command, "while_busy": "parallel"}
    kinds = [
        ("a new history", "empty-1", plain, True),
        ("a full history", "full", plain, True),
        ("a limit with a window", "empty-2", plain | {"limit": "1000/1h"}, False),
        ("a durable button", "empty-3", plain | {"durable": True}, False),
    ]
    writers = []
    for name, image, button, has_target in kinds:
        disk = Disk(programs, image)
        writers.append(Writer(start(programs, name, disk, button, {}), disk, has_target))
    subjects = [writer.subject for writer in writers]

    press_each_second(subjects, WARM_UP_PRESSES)
    before = [writer.disk.written() for writer in writers]
    press_each_second(subjects, PRESSES)
    yield Figure("Resident memory, with the history full", usage.megabytes(subjects[1].pids, "Rss"), " MB")
    yield from idle(writers)
    for writer, earlier in zip(writers, before, strict=True):
        # The stop moves the log into the database, which a longer run would have done along the way.
        stop(writer.subject.pids[0])
        size = (writer.disk.written() - earlier) / 1e6
        name = f"Written for {SCALED_TO:,} presses a second apart, {writer.subject.name}"
        figure = Figure(name, size * SCALED_TO / PRESSES, " MB", basis=f"{size:.2f} MB for {PRESSES}")
        yield replace(figure, limit=15) if writer.has_target else figure
