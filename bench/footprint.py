"""Memory and idle wake-ups of the subjects that were timed."""

import time
from collections.abc import Iterator

import usage
from figures import Figure
from latency import Subject

IDLE_SECONDS = 6


def memory(subjects: list[Subject]) -> Iterator[Figure]:
    for kind, field in ("Resident", "Rss"), ("Anonymous", "Anonymous"):
        for subject in subjects:
            size = usage.megabytes(subject.pids, field)
            huge = usage.megabytes(subject.pids, "AnonHugePages")
            basis = f"{huge:.1f} MB of it in huge pages" if huge else ""
            yield Figure(f"{kind} memory, {subject.name}", size, " MB", basis=basis)


def wake_ups(subjects: list[Subject]) -> Iterator[Figure]:
    before = [usage.context_switches(subject.pids) for subject in subjects]
    time.sleep(IDLE_SECONDS)
    for subject, earlier in zip(subjects, before, strict=True):
        count = usage.growth(earlier, usage.context_switches(subject.pids))
        yield Figure(
            f"Wake-ups in {IDLE_SECONDS} idle seconds, {subject.name}", count, limit=None if subject.is_peer else 0
        )
