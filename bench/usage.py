"""What processes have used, from /proc."""

from collections.abc import Iterable
from pathlib import Path


def threads(pids: Iterable[int]) -> list[Path]:
    return [thread for pid in pids for thread in Path(f"/proc/{pid}/task").iterdir()]


def total(path: Path, *fields: str) -> int:
    """The sum of some fields in a file of `name: number` lines."""
    lines = (line.partition(":") for line in path.read_text().splitlines())
    return sum(int(value.split()[0]) for name, _, value in lines if name in fields)


def megabytes(pids: Iterable[int], field: str) -> float:
    return sum(total(Path(f"/proc/{pid}/smaps_rollup"), field) for pid in pids) * 1024 / 1e6


def major_faults(pid: int) -> int:
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[9])


def run_time_ns(pids: Iterable[int]) -> dict[Path, int]:
    return {thread: int((thread / "schedstat").read_text().split()[0]) for thread in threads(pids)}


def context_switches(pids: Iterable[int]) -> dict[Path, int]:
    fields = "voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"
    return {thread: total(thread / "status", *fields) for thread in threads(pids)}


def growth(before: dict[Path, int], after: dict[Path, int]) -> int:
    """Of a counter that each thread has. One that has exited took its counter along, and adds 1."""
    return sum(count - before.get(thread, 0) for thread, count in after.items()) + len(before.keys() - after.keys())
