"""host.py BINARY FIGURES: how `replay` scales with the number of buttons and of events."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from figures import Figure, append, ratio
from workloads import FEW, MANY, Chords, Regions, Workload, write_config, write_recording

COUNTED_PRESSES = 800
TIMED_PRESSES, TIMED_RUNS = 10_000, 5

# Identical runs differ by 5%.
SAME_MEMORY = 1.1

# Most of a replay is reading and writing text, which would hide growth in the engine. This is Engine.receive(_:from:).
ENGINE_ONLY = "--toggle-collect=$s9GuardCore6EngineC7receive*F"

# Swift otherwise seeds its hash tables anew in each run.
STEADY_COUNTS = {"SWIFT_DETERMINISTIC_HASHING": "1"}


@dataclass(frozen=True)
class Replay:
    binary: Path
    config: Path
    recording: Path
    presses: int

    def instructions(self, *options: str) -> int:
        profile = self.recording.with_suffix(".callgrind")
        self._run_under("valgrind", "--quiet", "--tool=callgrind", f"--callgrind-out-file={profile}", *options)
        with profile.open() as lines:
            return next(int(line.split()[1]) for line in lines if line.startswith("summary:"))

    def milliseconds_and_kilobytes(self) -> tuple[float, int]:
        # The peak of a child of this process would start at this process's own size.
        peak = self.recording.with_suffix(".peak")
        seconds = self._run_under("/usr/bin/time", "--format=%M", f"--output={peak}")
        return seconds * 1000, int(peak.read_text())

    def _run_under(self, *tool: str) -> float:
        """Returns the seconds that it took."""
        command: list[str | Path] = [*tool, self.binary, "replay", "--json", "--config", self.config, self.recording]
        with tempfile.TemporaryFile() as output:
            start = time.monotonic()
            subprocess.run(command, stdout=output, check=True, env=os.environ | STEADY_COUNTS)
            seconds = time.monotonic() - start
            output.seek(0)
            accepted = sum(b'"accepted"' in line for line in output)
        if accepted != self.presses:
            raise RuntimeError(f"{self.config.name} accepted {accepted} of {self.presses} presses")
        return seconds


def prepare(binary: Path, workload: Workload, buttons: int, presses: int, folder: Path) -> Replay:
    return Replay(binary, write_config(workload, buttons, folder), write_recording(workload, presses, folder), presses)


def more_buttons(binary: Path, workload: Workload, folder: Path) -> Iterator[Figure]:
    def per_press(buttons: int, *options: str) -> float:
        """The difference between two lengths leaves out loading."""
        short, long = (prepare(binary, workload, buttons, times * COUNTED_PRESSES, folder) for times in (1, 2))
        if not (difference := long.instructions(*options) - short.instructions(*options)):
            raise RuntimeError(f"callgrind counted nothing with {options}; is the binary stripped?")
        return difference / COUNTED_PRESSES

    for scope, options in ("all of replay", []), ("the engine alone", [ENGINE_ONLY]):
        name = f"A press with {MANY:,} {workload.name} against {FEW}, {scope}"
        yield ratio(name, per_press(MANY, *options), per_press(FEW, *options), "instructions", limit=1.5)


def more_events(binary: Path, folder: Path) -> Iterator[Figure]:
    short, long = (prepare(binary, Regions(), FEW, times * TIMED_PRESSES, folder) for times in (1, 10))
    runs = [(*short.milliseconds_and_kilobytes(), *long.milliseconds_and_kilobytes()) for _ in range(TIMED_RUNS)]
    short_time, short_peak, long_time, long_peak = (min(column) for column in zip(*runs, strict=True))
    yield ratio("Replay of ten times the events, time", long_time, short_time, "ms", limit=11)
    yield ratio("Replay of ten times the events, peak memory", long_peak, short_peak, "KiB", limit=SAME_MEMORY)


def measure(binary: Path, folder: Path) -> Iterator[Figure]:
    yield from more_buttons(binary, Regions(), folder)
    yield from more_buttons(binary, Chords(), folder)
    yield from more_events(binary, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        append(measure(Path(sys.argv[1]), Path(scratch)), Path(sys.argv[2]))
