"""How `check` and a reload scale with the number of regions. CPU time, which other load disturbs least."""

import json
import resource
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import usage
from figures import Figure, ratio
from waiting import PATIENCE, wait_for
from workloads import FEW, MANY, REGIONS, grid

RUNS = 7
GROWTH_LIMIT = 12

# Long enough for the work that follows the reply.
SETTLE_SECONDS = 0.1


def children_milliseconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (used.ru_utime + used.ru_stime) * 1000


def checks(binary: Path, buttons: int, folder: Path) -> Iterator[float]:
    config = REGIONS.write_config(buttons, folder)
    for _ in range(RUNS):
        before = children_milliseconds()
        subprocess.run([binary, "check", "--config", config], capture_output=True, check=True)
        yield children_milliseconds() - before


def reloads(binary: Path, buttons: int, folder: Path, changes: bool) -> Iterator[float]:
    """Of a daemon whose device is a recording with an hour between frames, so that there are routes to rebuild."""
    address, log = folder / "socket", folder / "log"
    command: list[str | Path] = [binary, "run", "--config", REGIONS.write_config(buttons, folder), "--socket", address]
    command += ["--state-dir", folder / "state", "--input", REGIONS.write_recording(2, folder, frame_seconds=3600)]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as daemon:
        try:
            wait_for(lambda: daemon.poll() is not None or "ready on" in log.read_text(), "debounced")
            if daemon.poll() is not None:
                raise RuntimeError(f"debounced has exited:\n{log.read_text()}")
            for run in range(RUNS):
                if changes:
                    replace(REGIONS, buttons=partial(grid, cooldown=f"{run + 1}s")).write_config(buttons, folder)
                before = usage.run_time_ns([daemon.pid])
                reload(address)
                time.sleep(SETTLE_SECONDS)
                yield usage.growth(before, usage.run_time_ns([daemon.pid])) / 1e6
        finally:
            daemon.terminate()


def reload(address: Path) -> None:
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(PATIENCE)
        client.connect(str(address))
        client.sendall(b'{"op": "reload"}\n')
        if not (reply := json.loads(client.makefile().readline()))["ok"]:
            raise RuntimeError(f"debounced refused to reload: {reply}")


def measure(binary: Path, scratch: Path) -> Iterator[Figure]:
    def growth(what: str, runs: Callable[[Path, int, Path], Iterator[float]]) -> Figure:
        many, few = (min(runs(binary, buttons, Path(tempfile.mkdtemp(dir=scratch)))) for buttons in (MANY, FEW))
        return ratio(f"{what} with {MANY:,} regions against {FEW}", many * 1000, few * 1000, "us of CPU", GROWTH_LIMIT)

    yield growth("check", checks)
    yield growth("Reload of the same file", partial(reloads, changes=False))
    yield growth("Reload that changes every button", partial(reloads, changes=True))
