"""Whether a press costs more among many buttons, in instructions under callgrind."""

import os
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import events as e
import workloads as w
from figures import Figure, ratio
from replays import Replay
from workloads import FEW, MANY, Workload

WARM_UP_PRESSES, PRESSES = 4, 30

# The way from a frame to the clone's frame. A build that has no Engine.decide does all of it in Engine.receive.
DECIDE, RECEIVE = "$s9GuardCore6EngineC6decide", "$s9GuardCore6EngineC7receive"

GROWTH_LIMIT = 1.5


class Cost(NamedTuple):
    """The mean for a press."""

    to_clone: float  # of the frames that go down
    whole: float  # with its release, its timers, and reading and writing text


class Counter:
    def __init__(self, binary: Path, tools: Path, scratch: Path) -> None:
        self._binary, self._preload, self._scratch = binary, tools / "skip-loading.so", scratch
        self._function = deciding_function(binary)

    def cost(self, workload: Workload, buttons: int) -> Cost:
        # One more press marks where the last that counts is over.
        count = WARM_UP_PRESSES + PRESSES + 1
        replay = Replay(self._binary, workload, buttons, count, self._scratch)
        options = "--instr-atstart=no", f"--dump-before={self._function}", f"--dump-after={self._function}"
        _start, *dumps = replay.instructions(options, {"LD_PRELOAD": str(self._preload)})
        inside, after, frames = dumps[::2], dumps[1::2], list(workload.frames(count))
        if len(dumps) != 2 * len(frames) or not all(inside):
            raise RuntimeError(
                f"callgrind saw {len(inside)} calls of {self._function} for {len(frames)} frames; "
                f"is it inlined, or did {self._preload.name} not see the clone's file being opened?"
            )
        frames_a_press = len(frames) // count
        counted = range(WARM_UP_PRESSES * frames_a_press, len(frames) - frames_a_press)
        return Cost(
            to_clone=sum(inside[index] for index in counted if goes_down(frames[index])) / PRESSES,
            whole=sum(inside[index] + after[index] for index in counted) / PRESSES,
        )


def deciding_function(binary: Path) -> str:
    """Its whole name, since callgrind applies only one of two options that hold the same wildcard."""
    symbols = subprocess.check_output(["nm", "--defined-only", binary], text=True)
    for prefix in DECIDE, RECEIVE:
        # Where the compiler has specialised it, that is the one that is called.
        for ending in r"FTf\w+", "F":
            if found := re.search(rf" [Tt] ({re.escape(prefix)}\w*{ending})$", symbols, re.M):
                return found[1]
    raise RuntimeError(f"{binary} has no symbol {DECIDE}*F; is it stripped, or the function inlined?")


def goes_down(frame: e.Frame) -> bool:
    return any(kind == e.EV_KEY and value == 1 for kind, _, value in frame)


def growth(workload: Workload, scope: str, many: float, few: float) -> Figure:
    name = f"A press among {MANY:,} {workload.name} against {FEW}, {scope}"
    return ratio(name, many, few, "instructions", GROWTH_LIMIT)


def measure(binary: Path, tools: Path, scratch: Path) -> Iterator[Figure]:
    counter = Counter(binary, tools, scratch)
    # A count does not depend on what else runs.
    with ThreadPoolExecutor(os.cpu_count()) as pool:

        def start(workload: Workload, buttons: int) -> Future[Cost]:
            return pool.submit(counter.cost, workload, buttons)

        scaled = w.GROUP, w.GROUP_WITHOUT_COOLDOWN, w.REGIONS, w.CHORDS
        pairs = [(workload, start(workload, MANY), start(workload, FEW)) for workload in scaled]
        for workload, many, few in pairs:
            if workload is not w.GROUP_WITHOUT_COOLDOWN:
                yield growth(workload, "to the clone", many.result().to_clone, few.result().to_clone)
            # A group's cooldown is news for every member, so replay prints a line for each.
            if workload is not w.GROUP:
                yield growth(workload, "all of replay", many.result().whole, few.result().whole)
