"""`debounced history` and `map --history`, on stores that the tests write."""

import csv
import os
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest

from support.history_store import wait_until_stored
from support.past import Past
from support.program import BINARY, debounced, needs_root, write
from support.touches import touches
from support.wait import PATIENCE

READERS = ["history", "report", "tune --history", "map --history"]
SERVICE, GROUP, MEMBER = 60001, 60002, 60003


@pytest.fixture
def past(folder):
    return Past(folder)


def rows(result):
    return [re.sub(" +", " ", line.strip()) for line in result.stdout.splitlines()]


def test_the_table_tells_what_happened(past):
    past.add("start", version="1.0")
    past.wait(minutes=2, milliseconds=250)
    seq = past.press("pay")
    past.add("state", button="pay", ready=False, reason="busy")
    past.press("pay", "cooldown", gap_ms=180, remaining_ms=320)
    past.add("start", version="1.0", clean=False)
    past.finish("pay", seq, "interrupted", 2000, instance="run-1")
    past.add("request", op="lock", group="till", for_ms=60000, uid=0, ok=True)
    past.add("request", op="trigger", button="pay", force=False, uid=61234, ok=False)
    past.add("stop")
    past.add("start", version="1.1", clean=True)
    time = "2026-03-02 15:02:00.250"
    assert rows(past.ask("history", "--requests", zone="Europe/Berlin")) == [
        "# TIME BUTTON GAP VERDICT REASON",
        "2026-03-02 15:00:00.000 start version 1.0",
        f"1 {time} pay accepted",
        f"3 {time} pay 180ms rejected cooldown, 320ms left",
        f"{time} start after a crash or power cut (the last stop was not clean), version 1.0",
        f"1 {time} pay finished #1 interrupted, from before a restart, took 2s",
        f"{time} request lock, group till, for 1m, by root (uid 0)",
        f"{time} pay request trigger, by uid 61234, refused",
        f"{time} stop",
        f"{time} start version 1.1",
    ]
    assert [event["instance"][-1] for event in past.events()] == list("1111212223")


@pytest.mark.parametrize("form", [[], ["--json"], ["--csv"]])
def test_what_a_later_version_wrote_is_shown(past, form):
    past.press("pay", "moonstruck")
    past.finish("pay", 1, "evaporated")
    past.add("eclipse", phase="total")
    past.press("torn")
    past.save()
    past.change("UPDATE events SET json = '{\"event' WHERE button = 'torn'")
    output = past.ask("history", *form).stdout
    assert all(word in output for word in ("moonstruck", "evaporated", "eclipse", "total", "torn", "unreadable"))


def test_buttons_choose_their_events_and_those_of_no_button(past):
    past.add("start")
    for name in ("pay", "help", "it's"):
        past.press(name)
    assert [event.get("button") for event in past.events("pay", "it's")] == [None, "pay", "it's"]
    assert past.ask("history", "pay").stderr == ""
    assert 'no events of "pya"' in past.ask("history", "pay", "pya").stderr


@pytest.mark.parametrize(
    ("options", "minutes"),
    [
        (["--at", "2026-03-02 15:10"], range(5, 16)),
        (["--at", "2026-03-02T09:10:00-05:00"], range(5, 16)),
        (["--at", "2026-03-02"], range(20)),
        (["--since", "2026-03-02 15:17:01"], [18, 19]),
        (["--until", "2026-03-02T14:01:00Z"], [0, 1]),
        (["--since", "2026-03-02 15:03", "--until", "2026-03-02 15:04"], [3, 4]),
    ],
)
def test_a_period_holds_both_its_ends(past, options, minutes):
    for _ in range(20):
        past.press("pay")
        past.wait(minutes=1)
    assert [event["seq"] - 1 for event in past.events(*options, zone="Europe/Berlin")] == list(minutes)


def test_times_count_from_now_and_one_still_to_come_is_yesterdays(past):
    past.now = datetime.now(UTC)
    # A zone in which it is past nine in the morning.
    zone = f"LOCAL{past.now.hour - 9:+}"
    past.now = past.now.replace(minute=2)
    past.wait(hours=-19)
    past.press("pay")
    result = past.ask("history", "--at", "14:02", zone=zone)
    assert "accepted" in result.stdout and "yesterday" in result.stderr
    assert past.events("--since", "21h ago") and not past.events("--since", "17h")


@pytest.mark.parametrize("count", [2000, 10_100])
def test_events_keep_their_order_when_the_clock_goes_back(past, count):
    for index in range(count):
        past.press("pay")
        past.wait(seconds=-60 if index % 100 == 99 else 1)
    past.wait(days=-400)
    past.press("pay")
    past.wait(days=400)
    past.press("pay")
    assert [event["seq"] for event in past.events("--since", "2026-01-01")] == [*range(1, count + 1), count + 2]


def test_a_reader_that_waits_does_not_hold_up_the_writer(past):
    for _ in range(3000):
        past.press("pay")
    past.save()
    with closing(sqlite3.connect(past.path, isolation_level=None, timeout=PATIENCE)) as writer:
        writer.execute("DELETE FROM events WHERE id = 1")
        command = [BINARY, "history", "--json", "--state-dir", past.folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as reader:
            assert b'"seq":2,' in reader.stdout.readline()
            writer.execute("DELETE FROM events WHERE id = 2")
            assert writer.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
            assert len(reader.stdout.readlines()) == 2998


@pytest.mark.parametrize("time", ["teatime", "25:00", "2026-02-30", "2026-03-29 02:30", "14", "9" * 400 + "d"])
def test_a_bad_time_exits_2_with_examples(past, time):
    result = past.ask("history", "--at", time, status=2, zone="Europe/Berlin")
    assert "yesterday 14:02" in result.stderr and not result.stdout


@pytest.mark.parametrize(
    "call",
    [
        "history --at 1h --since 2h",
        "history --since 1h --until 2h",
        "history --json --csv",
        "report --json --html",
        "tune --since 2h",
        "tune --history --for 1s",
        "map --history taps.evemu",
    ],
)
def test_options_that_contradict_exit_2(past, call):
    assert "Usage" in past.ask(*call.split(), status=2).stderr


def test_an_empty_period_says_what_the_history_covers(past):
    past.press("pay")
    result = past.ask("history", "--at", "2026-03-05 10:00")
    assert result.stdout == ""
    assert "no events from 2026-03-05 09:55:00" in result.stderr and "from 2026-03-02 14:00:00" in result.stderr


def test_no_cell_begins_a_formula(past):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "a;=1", 'a,"b"', "=\u0301x", "plain"]
    for name in names:
        past.press(name, device=name)
        past.add("scene", scene=name)
    output = past.ask("history", "--csv").stdout.splitlines()
    for delimiter in ",;":
        cells = [cell for row in csv.reader(output, delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    table = list(csv.DictReader(output))
    assert [row["button"] for row in table[::2]][-3:] == ['a,"b"', "'=\u0301x", "plain"]
    assert (table[0]["time"], table[0]["instance"]) == ("2026-03-02T14:00:00.000Z", "run-1")


@pytest.mark.parametrize("command", READERS)
def test_a_store_that_cannot_be_used_is_explained(past, folder, command):
    def complaint():
        return debounced(*command.split(), "--state-dir", folder, status=1).stderr

    assert "history: off" in complaint() and not list(folder.iterdir())
    past.press("pay")
    past.save()
    past.change("PRAGMA user_version = 3")
    assert "newer debounced" in complaint()
    past.path.write_bytes(b"nonsense" * 1000)
    assert "damaged" in complaint()
    past.path.write_bytes(b"")
    assert "holds no history" in complaint()
    past.path.unlink()
    os.mkfifo(past.path)
    assert "not a file" in complaint()


@needs_root
def test_the_group_reads_with_no_daemon_others_do_not_and_root_leaves_nothing_of_its_own(folder):
    program = shutil.copy(BINARY, folder)
    past = Past(folder / "state ?#%41")
    past.folder.mkdir(0o750)
    past.press("pay")
    past.save()
    past.path.chmod(0o640)
    for path in (past.folder, past.path):
        os.chown(path, SERVICE, GROUP)

    def read(group):
        command = [program, "history", "--state-dir", past.folder]
        return subprocess.run(command, user=MEMBER, group=group, extra_groups=[], capture_output=True, text=True)

    assert "accepted" in read(GROUP).stdout
    refused = read(MEMBER)
    assert refused.returncode == 1 and "join the group debounced" in refused.stderr
    assert past.events() and list(past.folder.iterdir()) == [past.path]
    # As a stopped daemon leaves it, but for the index of the log, which the reader must make.
    log = write(past.folder / "history.db-wal", "")
    log.chmod(0o640)
    os.chown(log, SERVICE, GROUP)
    assert past.events()
    owners = {(s.st_uid, s.st_gid, s.st_mode & 0o777) for s in map(os.stat, past.folder.iterdir())}
    assert owners == {(SERVICE, GROUP, 0o640)}
    assert "accepted" in read(GROUP).stdout


SCENES = """
devices: {panel: {kind: touchscreen}}
initial_scene: menu
buttons:
  order: {region: {x: 0%, y: 0%, width: 50%, height: 100%}, scenes: [menu]}
  help: {region: {x: 50%, y: 0%, width: 50%, height: 100%}, scenes: [menu, pay]}
"""


def test_map_draws_each_tap_in_its_scene(past, folder):
    past.add("scene", scene="pay")
    past.press("help", x=0.9, y=0.9)
    past.wait(hours=1)
    past.press("help", "moonstruck", x=0.75, y=0.5)
    past.press("order", x=0.25, y=0.5)
    config = write(folder / "config.yaml", SCENES)
    result = past.ask("map", "--history", "--config", config, "--since", "2026-03-02 14:30")
    texts = [text for text in ElementTree.fromstring(result.stdout).itertext() if ":" in text or "scene" in text]
    assert texts == ["panel, scene menu", "order: accepted", "panel, scene pay", "help: moonstruck"]
    assert result.stderr == ""
    past.ask("map", "--history", "--config", config, "--output", past.path, status=2)


def test_map_says_how_to_get_positions(past, folder):
    past.press("help")
    assert "reveal: true" in past.ask("map", "--history", "--config", write(folder / "config.yaml", SCENES)).stderr


def test_what_the_daemon_stores_can_be_read_while_it_runs_and_after_a_crash(daemon, folder):
    def ask(*arguments):
        return debounced(*arguments, "--since", "1h", "--state-dir", daemon.state).stdout

    config = "history: {reveal: true}\nbuttons: {pay: {region: anywhere, reveal: true, cooldown: 1h, run: exit 3}}"
    taps = write(folder / "taps.evemu", touches((0, 250, 500, 20), (1500, 250, 500, 20)))
    daemon.start(config, "--input", taps)
    daemon.subscribe_from_start().verdicts(2)
    wait_until_stored(daemon, "rejected")
    wait_until_stored(daemon, "finished")
    assert "cooldown" in ask("history")
    daemon.stop(signal.SIGKILL)
    assert "failed, exit 3, took" in ask("history", "pay")
    daemon.start(config, "--input", write(folder / "none.evemu", touches())).ok("disable", button="pay")
    assert daemon.stop() == 0
    table = ask("history", "--requests")
    assert "crash or power cut" in table and re.search(rf"disable, by .*uid {os.geteuid()}", table)
    assert table.split()[-1] == "stop"
    assert "1 cooldown" in ask("report")
    assert "pay: cooldown" in ask("map", "--history", "--config", daemon.config)
