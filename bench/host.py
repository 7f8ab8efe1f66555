"""host.py PART BINARY TOOLS FIGURES: the measurements that need no input device."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import histories
import instructions
import loading
import syncs
from figures import Figure, append, ratio
from replays import Replay
from workloads import FEW, REGIONS

TIMED_PRESSES, TIMED_RUNS = 10_000, 5

# Identical runs differ by 5%.
SAME_MEMORY = 1.1


def more_events(binary: Path, scratch: Path) -> Iterator[Figure]:
    short, long = (Replay(binary, REGIONS, FEW, times * TIMED_PRESSES, scratch) for times in (1, 10))
    runs = [(*short.milliseconds_and_kilobytes(), *long.milliseconds_and_kilobytes()) for _ in range(TIMED_RUNS)]
    short_time, short_peak, long_time, long_peak = (min(column) for column in zip(*runs, strict=True))
    yield ratio("Replay of ten times the events, time", long_time, short_time, "ms", limit=11)
    yield ratio("Replay of ten times the events, peak memory", long_peak, short_peak, "KiB", limit=SAME_MEMORY)


def measure(part: str, binary: Path, tools: Path, scratch: Path) -> Iterator[Figure]:
    if part == "host":
        yield from instructions.measure(binary, tools, scratch)
        yield from loading.measure(binary, scratch)
        yield from more_events(binary, scratch)
    if part == "store":
        yield from syncs.measure(binary, scratch)
        yield from histories.measure(binary, scratch)


if __name__ == "__main__":
    binary, tools, results = map(Path, sys.argv[2:])
    with tempfile.TemporaryDirectory() as scratch:
        append(measure(sys.argv[1], binary, tools, Path(scratch)), results)
