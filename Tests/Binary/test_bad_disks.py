"""A start on a disk that is read-only, unreadable, damaged or only RAM, and with a wrong configuration."""

import json
import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest

from support import state
from support.disk import Disk
from support.history_store import config, trigger_many
from support.program import buttons, debounced, needs_root, run
from support.wait import wait_for

TILL = buttons(pay={"durable": True, "ack": "forever"}, shut={}, prize={"once": True}, plain={})


def open_till(daemon, stop=signal.SIGKILL):
    """Returns the seq of the payment that it leaves open."""
    client = daemon.start(TILL)
    daemon.subscribe(ack=True)
    client.ok("disable", button="shut")
    assert client.trigger("prize") == "accepted"
    seq = client.ok("trigger", button="pay")["seq"]
    daemon.stop(stop)
    return seq


def verdicts(daemon, *names):
    client = daemon.subscribe(ack=True)
    return [client.trigger(name) for name in names]


def contents(daemon):
    return {path.name: path.read_bytes() for path in daemon.state.glob("state.db*")}


@contextmanager
def mounted(place, *arguments):
    place.mkdir(exist_ok=True)
    if subprocess.run(["mount", *map(str, arguments), place], capture_output=True).returncode != 0:
        pytest.skip("this machine allows no such mount")
    try:
        yield place
    finally:
        run("umount", "--lazy", place)


@needs_root
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_read_only_disk_is_read_with_its_log(daemon, stop):
    open_till(daemon, stop)
    with mounted(daemon.state, "--bind", "-o", "ro", daemon.state):
        seqs = []
        for _ in range(2):
            client = daemon.start(TILL)
            assert verdicts(daemon, "pay", "shut", "prize") == ["busy", "disabled", "once"]
            assert client.ok("status")["storage"]["state"] == "failing"
            seqs.append(client.ok("trigger", button="plain")["seq"])
            assert daemon.stop() == 0
        assert seqs[0] < seqs[1]


@pytest.mark.parametrize("is_answered_meanwhile", [False, True])
def test_an_unreadable_state_is_unknown_until_it_can_be_read(daemon, folder, is_answered_meanwhile):
    seq, disk = open_till(daemon), Disk(folder)
    before = contents(daemon)
    with disk.being("unreadable"):
        client = daemon.start(TILL, env=disk.env)
        app = daemon.subscribe(ack=True)
        assert verdicts(daemon, "pay", "prize", "plain") == ["unsaved", "unsaved", "accepted"]
        assert client.ok("disable", button="plain")["saved"] is False
        assert "cannot be read" in daemon.cli("status").stdout and "cannot be read" in daemon.cli("why", "pay").stdout
        if is_answered_meanwhile:
            assert client.ok("done", of=seq)["saved"] is False
        assert contents(daemon) == before
    wait_for(lambda: client.button("shut").get("reason") == "disabled", "the state to be read")
    if is_answered_meanwhile:
        assert app.event("finished", of=seq)["outcome"] == "ok"
    else:
        app.wait_until_dropped()
        assert [one["seq"] for one in daemon.connect().ok("subscribe", ack=True)["unfinished"]] == [seq]
        assert verdicts(daemon, "pay") == ["busy"]
    assert verdicts(daemon, "prize", "plain") == ["once", "disabled"]
    assert daemon.stop() == 0
    daemon.start(TILL)
    assert verdicts(daemon, "prize", "plain", "shut") == ["once", "disabled", "disabled"]
    assert not list(daemon.state.glob("*.damaged"))


def test_damage_to_one_table_costs_no_other(daemon):
    open_till(daemon, signal.SIGTERM)
    [(page,)] = state.query(daemon, "SELECT rootpage FROM sqlite_master WHERE name = 'scene'")
    with (daemon.state / "state.db").open("r+b") as file:
        file.seek((page - 1) * 1024)
        file.write(b"\xff" * 1024)
    assert daemon.start(TILL).ok("status")["storage"]["lost"] is True
    assert verdicts(daemon, "pay", "shut", "prize") == ["busy", "disabled", "once"]


def test_a_durable_press_takes_one_sync_beside_a_busy_neighbour(daemon, folder):
    disk, tally = Disk(folder), folder / "syncs"
    client = daemon.start(config("off", pay={"durable": True}, other={"run": ["true"], "guard": False}), env=disk.env)
    payer = daemon.connect()
    tally.touch()
    with disk.being("stalled"):
        payer.send(b'{"op":"trigger","button":"pay"}\n')
        wait_for(tally.read_text, "the sync")
        last = [client.ok("trigger", button="other")["seq"] for _ in range(20)][-1]
        assert tally.read_text() == "."
        # The sync under way is past this test, and any later one would fail.
        (folder / "refusing").touch()
    verdict = payer.reply()
    assert verdict["verdict"] == "accepted" and verdict["seq"] > last
    (folder / "refusing").unlink()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_no_seq_comes_twice(daemon, stop):
    seqs = []
    for name in ["plain", "pay", "plain", "plain"]:
        seqs.append(daemon.start(TILL).ok("trigger", button=name, force=True)["seq"])
        daemon.stop(stop)
    assert seqs == sorted(set(seqs))


@pytest.mark.parametrize("page", [0.3, 0.5, 0.7, "events", "runs", "events_by_time"])
def test_a_history_that_is_damaged_in_the_middle_gives_what_can_be_read(daemon, page):
    def seqs():
        return [json.loads(line).get("seq") for line in read().stdout.splitlines() if '"accepted"' in line]

    def read():
        return debounced("history", "--json", "--state-dir", daemon.state)

    old = trigger_many(daemon.start(TILL), "plain", 2000)
    daemon.stop()
    path = daemon.state / "history.db"
    with closing(sqlite3.connect(path)) as database:
        root = database.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = ?", [page]).fetchone()
    with path.open("r+b") as file:
        file.seek((root[0] if root else int(path.stat().st_size // 2048 * page)) * 2048)
        file.write(b"\xff" * 2048)
    readable = seqs()
    assert readable == sorted(set(readable) & set(old)) and len(readable) >= (0 if page == "events" else 1980)
    client = daemon.start(TILL)
    wait_for(lambda: client.ok("status")["storage"]["history_lost"], "the damage to show")
    new = trigger_many(client, "plain", 10)
    daemon.stop()
    assert seqs() == readable + new and read().stderr == ""
    daemon.start(TILL)
    assert "history.db.damaged" in daemon.cli("status").stdout


@needs_root
@pytest.mark.parametrize("layout", ["tmpfs", "overlay", "hidden overlay"])
def test_a_state_folder_in_ram_is_warned_of(daemon, folder, layout):
    with mounted(folder / "ram", "-t", "tmpfs", "ram") as ram:
        for name in "upper", "work", "lower":
            (ram / name).mkdir()
        layers = f"lowerdir={ram}/lower,upperdir={ram}/upper,workdir={ram}/work"
        with mounted(daemon.state, *(["--bind", ram] if layout == "tmpfs" else ["-t", "overlay", "-o", layers, "o"])):
            if layout == "hidden overlay":
                (ram / "upper").rename(ram / "moved")
            assert daemon.start(TILL).ok("status")["storage"]["in_ram"] is True
            assert "is in RAM" in daemon.log() and "is in RAM" in daemon.cli("status").stdout
            assert daemon.stop() == 0


def test_a_state_folder_on_a_disk_is_not_warned_of(daemon, folder):
    if run("stat", "-f", "-c", "%T", folder).stdout.strip() in ("tmpfs", "ramfs", "overlayfs"):
        pytest.skip("the scratch folder may be in RAM")
    assert daemon.start(TILL).ok("status")["storage"]["problems"] == []


def test_a_start_with_a_wrong_file_goes_on_with_the_last_good_one_of_that_path(daemon, folder):
    (folder / "config.d").mkdir()
    client = daemon.start(TILL)
    (folder / "config.d/late.yaml").write_text("buttons: {late: {key: KEY_A}}")
    client.ok("reload")
    daemon.stop(signal.SIGKILL)
    (folder / "config.d/late.yaml").unlink()
    client = daemon.start("buttons: {pay: {key: F9, cooldwn: 0}}")
    assert [client.trigger("late"), client.trigger("plain")] == ["accepted"] * 2
    assert "cooldwn" in daemon.log() and "last good" in daemon.log()
    assert "The last reload failed" in daemon.cli("status").stderr
    assert daemon.subscribe_from_start().event("reload")["ok"] is False

    other = daemon.config.rename(folder / "other.yaml")
    debounced("run", "--config", other, "--socket", folder / "second", "--state-dir", daemon.state, status=2)
    daemon.config.write_text(TILL)
    client.ok("reload")
    assert client.ok("status")["files"]["reload_failed"] is False


@needs_root
def test_root_runs_no_last_good_configuration_that_another_user_could_have_written(daemon):
    daemon.start(TILL)
    daemon.stop()
    os.chown(next(daemon.state.glob("last-good-*")), 1234, 1234)
    daemon.config.write_text("nonsense: 1")
    debounced(*daemon.arguments, status=2)


@needs_root
def test_the_history_begins_once_a_read_only_disk_takes_writes(daemon):
    open_till(daemon, signal.SIGTERM)
    with mounted(daemon.state, "--bind", "-o", "ro", daemon.state):
        client = daemon.start(TILL)
        assert client.trigger("plain") == "accepted"
        assert "Read-only" in debounced("why", "pay", "--socket", daemon.socket).stdout
        run("mount", "-o", "remount,bind,rw", daemon.state)
        wait_for(lambda: "plain" in debounced("history", "--state-dir", daemon.state).stdout, "the row")
        daemon.stop()


@pytest.mark.parametrize("restarts", [False, True])
def test_a_used_once_goes_to_the_new_action_that_has_one(daemon, restarts):
    client = daemon.start(buttons(prize={"once": True}))
    assert client.trigger("prize") == "accepted"
    edited = buttons(prize={"actions": {"beep": {}, "give": {"once": True}}})
    if restarts:
        daemon.stop()
        client = daemon.start(edited)
    else:
        daemon.config.write_text(edited)
        client.ok("reload")
    assert client.ok("trigger", button="prize", action="give")["reason"] == "once"
