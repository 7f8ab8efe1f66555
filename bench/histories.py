"""Histories of any length, and the time that it takes to read them.

As a program, histories.py BINARY STATE makes a state folder whose history is full.
"""

import json
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from figures import Figure, ratio
from waiting import PATIENCE, wait_for

FEW_EVENTS, MANY_EVENTS, TIMED_RUNS = 100_000, 1_000_000, 15
DEFAULT_SIZE = 64 << 20
# A million events then lie within the default `keep`.
SECONDS_APART = 2
PURGE_SECONDS = 2
BUTTONS: dict[str, object] = {"button": {"key": "KEY_F13", "run": ["true"]}}


@contextmanager
def daemon(command: list[str | Path], state: Path, buttons: dict[str, object]) -> Iterator[Callable[[str], None]]:
    """Runs it with no device. Gives a function that triggers a button, and returns when its work has finished."""
    config, path = state.with_suffix(".yaml"), state.with_suffix(".socket")
    devices = {"none": {"name": "No such device"}}
    config.write_text(json.dumps({"devices": devices, "defaults": {"cooldown": 0}, "buttons": buttons}))
    options: list[str | Path] = ["run", "--config", config, "--socket", path, "--state-dir", state]
    with (
        subprocess.Popen([*command, *options], stderr=subprocess.DEVNULL) as process,
        socket.socket(socket.AF_UNIX) as client,
    ):
        try:
            wait_for(lambda: client.connect_ex(str(path)) == 0, "debounced")
            client.settimeout(PATIENCE)
            client.sendall(b'{"op": "subscribe", "events": ["finished"]}\n')
            messages = map(json.loads, client.makefile("rb"))

            def trigger(button: str) -> None:
                client.sendall(json.dumps({"op": "trigger", "button": button}).encode() + b"\n")
                next(message for message in messages if "event" in message)

            yield trigger
        finally:
            process.terminate()


def write(binary: Path, state: Path, count: int) -> None:
    """Has the daemon store a press with a command, and repeats its events until there are `count`, up to now."""
    with daemon([binary], state, BUTTONS) as trigger:
        trigger("button")
    with closing(sqlite3.connect(state / "history.db")) as database, database:
        database.execute("CREATE TEMP TABLE sample AS SELECT * FROM events WHERE seq IS NOT NULL ORDER BY id")
        (samples,) = database.execute("SELECT count(*) FROM sample").fetchone()
        seconds = f"({int(time.time())} - {SECONDS_APART} * ({count} - n))"
        stamp = f"strftime('%Y-%m-%dT%H:%M:%fZ', {seconds}, 'unixepoch')"
        changed = {"id": "n", "seq": "n", "time": f"{seconds} * 1000000"}
        changed["json"] = f"json_set(json, '$.seq', n, '$.time', {stamp})"
        columns = (changed.get(name, name) for _, name, *_ in database.execute("PRAGMA table_info(events)"))
        database.execute("DELETE FROM events")
        database.execute(
            f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}) "
            f"INSERT INTO events SELECT {', '.join(columns)} "
            f"FROM numbers CROSS JOIN sample ON sample.rowid = n % {samples} + 1"
        )


def write_full(binary: Path, state: Path) -> None:
    """Writes more than the default `size`, and has the daemon cut that down to what it keeps."""
    with tempfile.TemporaryDirectory() as scratch:
        trial = Path(scratch, "trial")
        write(binary, trial, FEW_EVENTS)
        write(binary, state, FEW_EVENTS * DEFAULT_SIZE // (trial / "history.db").stat().st_size + 1)
    with daemon([binary], state, BUTTONS) as trigger:
        trigger("button")
        wait_for(lambda: sum(file.stat().st_size for file in state.glob("history.db*")) < DEFAULT_SIZE, "a purge")
        time.sleep(PURGE_SECONDS)


def look_up(binary: Path, state: Path, at: datetime) -> float:
    """In microseconds."""
    start = time.perf_counter()
    output = subprocess.check_output([binary, "history", "--json", "--state-dir", state, "--at", at.isoformat()])
    elapsed = time.perf_counter() - start
    if abs(output.count(b"\n") - 600 // SECONDS_APART) > 1:
        raise RuntimeError(f"`history --at` gave {len(output.splitlines())} events")
    return elapsed * 1e6


def seconds_for(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(binary: Path, scratch: Path) -> Iterator[Figure]:
    middles = {}
    for count in MANY_EVENTS, FEW_EVENTS:
        write(binary, scratch / str(count), count)
        middles[scratch / str(count)] = datetime.fromtimestamp(int(time.time()) - SECONDS_APART * count // 2, UTC)
    runs = [[look_up(binary, state, at) for state, at in middles.items()] for _ in range(TIMED_RUNS)]
    many, few = map(min, zip(*runs, strict=True))
    yield ratio(f"`history --at` among {MANY_EVENTS:,} events against {FEW_EVENTS:,}", many, few, "us", limit=2)
    for command, limit in (["history", "--csv"], 7.7), (["report"], 2.7):
        seconds = seconds_for(binary, *command, "--state-dir", scratch / str(MANY_EVENTS))
        yield Figure(f"`{' '.join(command)}` of {MANY_EVENTS:,} events", seconds, " s", limit)


if __name__ == "__main__":
    write_full(Path(sys.argv[1]), Path(sys.argv[2]))
