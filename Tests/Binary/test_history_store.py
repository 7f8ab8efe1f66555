"""What the daemon writes to history.db, and what it does when it cannot."""

import os
import re
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import datetime

import pytest

from support import evemu
from support.history_store import config, connect, query, stored, trigger_many, wait_until_stored
from support.program import ROOT, debounced, needs_root, write
from support.wait import PATIENCE, wait_for

CONFIG = config(a={}, once={"once": True})


def size(daemon):
    return sum(path.stat().st_size for path in daemon.state.glob("history.db*"))


def wait_until_written(daemon, seq):
    """So small a history takes a sync for every few rows, and a stop waits for only 2 s."""
    daemon.connect().ok("subscribe", since=0, instance="any look at the history flushes it")
    wait_for(lambda: query(daemon, "SELECT max(seq) FROM events") == [(seq,)], "the last event")


def test_every_event_is_stored_as_it_was_sent(daemon):
    client = daemon.start(CONFIG)
    instance = client.ok("subscribe")["instance"]
    client.trigger("once")
    client.trigger("once")
    events = [client.event() for _ in range(3)]
    daemon.stop()
    assert stored(daemon, "accepted", "state", "rejected") == events
    rows = query(daemon, "SELECT instance, seq, event, button, time FROM events JOIN runs ON run = runs.id WHERE seq")
    for (*columns, microseconds), event in zip(rows[-3:], events, strict=True):
        assert columns == [instance, event["seq"], event["event"], "once"]
        assert microseconds // 1000 == round(datetime.fromisoformat(event["time"]).timestamp() * 1000)
    assert query(daemon, "PRAGMA user_version") == [(2,)]


def test_a_start_says_whether_the_last_stop_was_clean(daemon):
    for count, sent in enumerate([signal.SIGTERM, signal.SIGKILL, signal.SIGTERM], 1):
        daemon.start(CONFIG)
        wait_until_stored(daemon, "start", count)
        daemon.stop(sent)
    marks = [(row["event"], row.get("clean")) for row in stored(daemon, "start", "stop")]
    assert marks == [("start", None), ("stop", None), ("start", True), ("start", False), ("stop", None)]


def test_requests_that_change_something_are_stored_with_the_uid(daemon):
    client = daemon.start(CONFIG)
    client.ok("status")
    client.ok("subscribe")
    client.ok("disable", button="a")
    client.error("done", of=7, ok=True)
    client.error("reset", button="n" * 9000)
    daemon.process.send_signal(signal.SIGHUP)
    client.event("reload")
    daemon.stop()
    requests = stored(daemon, "request")
    assert all(row.pop("uid") == os.getuid() and row.pop("time") and row.pop("event") for row in requests)
    assert requests == [
        {"op": "disable", "button": "a", "ok": True},
        {"op": "done", "of": 7, "succeeded": True, "ok": False, "error": "not-found"},
        {"op": "reset", "button": "n" * 256, "ok": False, "error": "not-found"},
        {"op": "reload", "signal": "SIGHUP", "ok": True},
    ]


@pytest.mark.parametrize(("history", "button"), [(True, True), (True, False), (False, True)])
def test_keys_and_positions_need_reveal_in_both_places(daemon, folder, history, button):
    keys = write(folder / "keys.evemu", evemu.keyboard((10, evemu.KEY_F13)))
    taps = write(folder / "taps.evemu", evemu.touchscreen((10, 123, 877)))
    text = f"history: {{reveal: {history}}}\n"
    text += f"buttons: {{a: {{key: KEY_F13, reveal: {button}}}, b: {{region: anywhere, reveal: {button}}}}}"
    daemon.config.write_text(text)
    debounced(*daemon.arguments, "--input", keys, "--input", taps, "--exit-at-end")
    accepted = stored(daemon, "accepted")
    secrets = {name for event in accepted for name in event} & {"key", "x", "y"}
    assert (len(accepted), secrets) == (2, {"key", "x", "y"} if history and button else set())


def test_a_press_that_nobody_listens_to_is_stored_by_itself_and_then_nothing_is_written(daemon, folder):
    keys = write(folder / "keys.evemu", evemu.keyboard((300, evemu.KEY_F13), (3_600_000, evemu.KEY_F13)))
    daemon.start(CONFIG, "--input", keys)
    wait_until_stored(daemon, "accepted")
    log = daemon.state / "history.db-wal"
    before = log.read_bytes()
    time.sleep(0.5)
    assert log.read_bytes() == before
    daemon.stop(signal.SIGKILL)
    assert len(stored(daemon, "accepted")) == 1


def test_it_follows_reloads(daemon):
    client = daemon.start(config("off", a={}))
    client.trigger("a")
    assert not list(daemon.state.glob("history*"))
    seqs = []
    for setting in "on", "off":
        daemon.config.write_text(config(setting, a={}))
        client.ok("reload")
        seqs += trigger_many(client, "a", 1)
    daemon.stop()
    assert [event["seq"] for event in stored(daemon, "accepted")] == seqs[:1]
    assert [row.get("op", row["event"]) for row in stored(daemon, "start", "request", "stop")] == [
        *("start", "reload", "trigger", "reload", "stop")
    ]


def test_rows_older_than_keep_go(daemon):
    text = config({"keep": "1h"}, a={})
    daemon.start(text).trigger("a")
    daemon.stop()
    with closing(sqlite3.connect(daemon.state / "history.db")) as database, database:
        database.execute("UPDATE clock SET since_boot = since_boot - 3601000000")
    daemon.start(text)
    wait_for(lambda: not stored(daemon, "accepted", "stop"), "the purge")


def test_the_files_stay_within_their_size_and_keep_the_newest(daemon):
    client = daemon.start(config({"size": "128kB"}, a={}))
    for _ in range(15):
        last = trigger_many(client, "a", 100)[-1]
        assert size(daemon) <= 128_000
    wait_until_written(daemon, last)
    daemon.stop()
    seqs = [event["seq"] for event in stored(daemon, "accepted")]
    assert 20 < len(seqs) < 1500 and seqs == list(range(seqs[0], last + 1))
    assert size(daemon) <= 128_000


def test_a_lower_size_shrinks_the_files(daemon):
    client = daemon.start(config(a={}))
    trigger_many(client, "a", 1500)
    wait_for(lambda: size(daemon) > 400_000, "the history to grow")
    daemon.config.write_text(config({"size": "0.2 MiB"}, a={}))
    client.ok("reload")
    wait_for(lambda: size(daemon) <= 0.2 * 2**20, "the history to shrink")
    assert stored(daemon, "accepted")


def test_a_reader_that_never_finishes_does_not_make_the_files_grow(daemon):
    client = daemon.start(config({"size": "128kB"}, a={}))
    wait_until_stored(daemon, "start")
    with connect(daemon) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM events").fetchall()
        last = trigger_many(client, "a", 500)[-1]
        daemon.wait_for_log("a reader has held it")
        assert size(daemon) <= 128_000
    wait_until_written(daemon, last)


@pytest.mark.parametrize("damage", [lambda data: b"x" * 5000, lambda data: data[:2048] + b"\xff" * (len(data) - 2048)])
def test_a_damaged_file_is_set_aside(daemon, damage):
    daemon.start(CONFIG).trigger("once")
    daemon.stop()
    path = daemon.state / "history.db"
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert daemon.start(CONFIG).trigger("once") == "once"
    daemon.wait_for_log("a new history begins")
    daemon.stop()
    assert path.with_name("history.db.damaged").read_bytes() == damaged
    assert [row["event"] for row in stored(daemon, "start", "accepted", "rejected")] == ["start", "rejected"]


def test_a_deleted_file_is_begun_again(daemon):
    client = daemon.start(CONFIG)
    wait_until_stored(daemon, "start")
    (daemon.state / "history.db").unlink()
    client.trigger("a")
    daemon.stop()
    assert len(stored(daemon, "accepted")) == 1


def test_a_newer_format_is_left_alone(daemon):
    daemon.state.mkdir()
    path = daemon.state / "history.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript("CREATE TABLE later (x); PRAGMA user_version = 3")
    before = path.read_bytes()
    assert daemon.start(CONFIG).trigger("a") == "accepted"
    daemon.wait_for_log("from a newer version")
    daemon.stop()
    assert path.read_bytes() == before


def test_what_a_full_disk_refused_is_written_later(daemon):
    client = daemon.start(CONFIG)
    wait_until_stored(daemon, "start")
    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (4096, limits[1]))
    seqs = trigger_many(client, "a", 200)
    daemon.wait_for_log("no history is written")
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
    daemon.wait_for_log("the history is written again")
    daemon.stop()
    assert [event["seq"] for event in stored(daemon, "accepted")] == seqs


def test_a_stalled_disk_delays_nothing_and_what_is_dropped_is_counted(daemon):
    daemon.state.mkdir()
    path = daemon.state / "history.db"
    os.mkfifo(path)
    client = daemon.start(CONFIG)
    last = trigger_many(client, "a", 3500)[-1]
    pipe = path.rename(daemon.state / "pipe")
    os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
    wait_until_stored(daemon, "dropped")
    daemon.stop()
    ((events,),) = query(daemon, "SELECT count(seq) FROM events")
    assert events == last
    assert len(stored(daemon, "request")) + sum(row["count"] for row in stored(daemon, "dropped")) == 3500


@needs_root
@pytest.mark.parametrize("sent", [None, signal.SIGTERM, signal.SIGKILL], ids=["running", "stopped", "crashed"])
def test_only_the_group_of_the_folder_can_read_it(daemon, sent):
    daemon.state.mkdir()
    os.chown(daemon.state, 0, 4242)
    daemon.start(CONFIG, umask=0o077)
    wait_until_stored(daemon, "start")
    if sent:
        daemon.stop(sent)
    script = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1], uri=True).execute(sys.argv[2]).fetchone())"
    command = ["/usr/bin/python3", "-c", script, f"file:{daemon.state}/history.db?mode=ro", "SELECT event FROM events"]
    member, stranger = (
        subprocess.run(command, user=4343, group=group, extra_groups=[], capture_output=True, timeout=PATIENCE)
        for group in (4242, 4343)
    )
    assert (member.stdout, member.stderr) == (b"start\n", b"")
    assert b"unable to open" in stranger.stderr
    assert [path.stat().st_mode & 0o777 for path in daemon.state.glob("history.db*")] == [0o640] * 3


def test_the_queries_in_the_manual_find_rows(daemon):
    client = daemon.start(CONFIG)
    client.ok("disable", button="a")
    client.trigger("a")
    daemon.stop()
    queries = re.findall(r"^```sql\n(.*?)^```", (ROOT / "docs/internals/storage.md").read_text(), re.M | re.S)
    assert [len(query(daemon, sql)) for sql in queries] == [1, 1]


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("{keep: 3651d}", "limit of 3650 days"),
        ("{keep: 0}", "history: off"),
        ("{size: 64}", "as in 64MB"),
        ("{size: 1kB}", "128kB"),
        ("{size: 99999999999999999999GB}", "1TB"),
        ("30d", "expected off"),
    ],
)
def test_a_wrong_setting_is_explained(folder, setting, complaint):
    result = debounced("check", "--config", write(folder / "c.yaml", f"history: {setting}"), status=2)
    assert complaint in result.stdout + result.stderr
