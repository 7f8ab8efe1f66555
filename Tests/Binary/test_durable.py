"""`durable` and `recover`, and the timers that outlive the daemon."""

import json
import os
import signal

import pytest

from support import evemu, state
from support.disk import Disk
from support.evemu import KEY_F13
from support.program import buttons, debounced, write
from support.wait import wait_for


def printer(folder, **settings):
    """It notes each start, and prints once the file `paper` is there."""
    run = f"echo $DEBOUNCED_INSTANCE/$DEBOUNCED_SEQ >>{folder}/starts; until [ -e {folder}/paper ]; do sleep .02; done"
    return {"durable": True, "run": run, "group": "g", **settings}


def lines(path):
    return path.read_text().split() if path.exists() else []


def start_printing(daemon, folder, config):
    client = daemon.start(config)
    seq = client.ok("trigger", button="a")["seq"]
    wait_for(lambda: lines(folder / "starts"), "the command")
    return client, client.ok("status")["instance"], seq


def kill_only_the_daemon(daemon):
    process, daemon.process = daemon.process, None
    process.kill()
    process.wait()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_timers_and_timed_locks_survive(daemon, stop):
    config = buttons(a={"cooldown": "10m"}, b={"limit": "1/1d"}, c={}, d={})
    client = daemon.start(config)
    assert [client.trigger("a"), client.trigger("b")] == ["accepted"] * 2
    client.ok("lock", all=True, for_ms=60000)
    for name in "abd":
        client.ok("unlock", button=name)
    daemon.stop(stop)
    client = daemon.start(config)
    assert [client.trigger(name) for name in "abcd"] == ["cooldown", "limit", "locked", "accepted"]


def test_a_daily_limit_is_written_before_its_command_starts(daemon):
    config = buttons(a={"limit": "1/1d", "run": "kill -9 $PPID"})
    daemon.start(config).send(b'{"op":"trigger","button":"a"}\n')
    daemon.process.wait(10)
    assert daemon.start(config).trigger("a") == "limit"


@pytest.mark.parametrize(("seconds_off", "most"), [(10 * 86400, 20), (-56 * 365 * 86400, 30), (31 * 86400, 0)])
def test_across_a_reboot_the_wall_clock_counts_and_lengthens_nothing(daemon, seconds_off, most):
    config = buttons(a={"cooldown": "30d"})
    daemon.start(config).trigger("a")
    daemon.stop()
    state.reboot(daemon, seconds_off)
    days = daemon.start(config).button("a").get("remaining_ms", 0) / 86400e3
    with open("/proc/uptime") as file:
        up = float(file.read().split()[0]) / 86400
    assert most - up - 0.01 <= days <= most


def test_a_command_that_outlives_the_daemon_blocks_and_is_then_recovered(daemon, folder):
    recover = f"echo $DEBOUNCED_INSTANCE/$DEBOUNCED_SEQ >>{folder}/looks"
    config = buttons(a=printer(folder, recover=recover), b={"group": "g"})
    _, instance, seq = start_printing(daemon, folder, config)
    for has_number in (True, False):
        kill_only_the_daemon(daemon)
        if not has_number:
            state.query(daemon, "DELETE FROM processes")
        client = daemon.start(config)
        assert [client.trigger("a"), client.trigger("b")] == ["busy", "sibling"]
        assert lines(folder / "looks") == []
    subscriber = daemon.subscribe()
    (folder / "paper").touch()
    assert subscriber.event("finished", of=seq, instance=instance)["outcome"] == "ok"
    assert lines(folder / "starts") == lines(folder / "looks") == [f"{instance}/{seq}"]
    daemon.stop(signal.SIGKILL)
    assert daemon.start(config).trigger("b") == "accepted"


def test_reset_stops_a_command_from_before_the_restart(daemon, folder):
    config = buttons(a=printer(folder))
    start_printing(daemon, folder, config)
    kill_only_the_daemon(daemon)
    client = daemon.start(config)
    subscriber = daemon.subscribe()
    client.ok("reset", button="a")
    assert subscriber.event("finished")["outcome"] == "cancelled"


def test_sigterm_lets_the_command_finish_and_rejects_gestures_meanwhile(daemon, folder):
    config = buttons(a=printer(folder, while_busy="queue"), b={})
    client, _, seq = start_printing(daemon, folder, config)
    queued = client.ok("trigger", button="a")["seq"]
    subscriber = daemon.subscribe()
    os.kill(daemon.process.pid, signal.SIGTERM)
    assert subscriber.event("finished", of=queued)["outcome"] == "cancelled"
    assert daemon.connect().trigger("b") == "busy"
    (folder / "paper").touch()
    assert subscriber.event("finished", of=seq)["outcome"] == "ok"
    assert daemon.stop() == 0
    assert len(lines(folder / "starts")) == 1


@pytest.mark.parametrize(("durable", "names_instance"), [(True, True), (False, False)])
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_an_awaited_ack_goes_on_waiting_under_its_old_name(daemon, stop, durable, names_instance):
    config = buttons(pay={"durable": durable, "ack": "forever"}, other={"ack": "forever"})
    client = daemon.start(config)
    instance = daemon.subscribe(ack=True).ok("status")["instance"]
    seq = client.ok("trigger", button="pay")["seq"]
    daemon.stop(stop)
    client = daemon.start(config)
    assert "unfinished work" in daemon.cli("status").stdout
    assert daemon.connect().ok("subscribe", ack=True, buttons=["other"])["unfinished"] == []
    [unfinished] = daemon.connect().ok("subscribe", ack=True)["unfinished"]
    assert [unfinished[field] for field in ("event", "button", "seq", "instance")] == ["accepted", "pay", seq, instance]
    assert client.trigger("pay") == "busy"
    daemon.cli("done", seq, "--instance", "another", status=1)
    daemon.cli("done", seq, *(["--instance", instance] if names_instance else []))
    daemon.stop(signal.SIGKILL)
    assert daemon.start(config).ok("subscribe", ack=True)["unfinished"] == []


def test_a_disk_that_stalls_or_fails_stops_only_the_durable_button(daemon, folder):
    disk = Disk(folder)
    client = daemon.start(buttons(a=printer(folder), b={"cooldown": "1h"}), env=disk.env)
    waiting = daemon.connect()
    with disk.being("stalled"):
        waiting.send(b'{"op":"trigger","button":"a"}\n')
        wait_for(lambda: state.query(daemon, "SELECT * FROM work"), "the write")
        other = client.ok("trigger", button="b")
        assert (other["verdict"], client.trigger("a")) == ("accepted", "busy")
        assert client.ok("lock", button="a", for_ms=1)["saved"] is False
    verdict = waiting.reply()
    assert verdict["reason"] == "locked" and other["seq"] < verdict["seq"]
    assert not state.query(daemon, "SELECT * FROM work")
    with disk.being("failing"):
        assert client.trigger("a") == "unsaved"
        assert not state.query(daemon, "SELECT * FROM work")
        assert "not saved" in daemon.cli("disable", "b").stderr
        assert client.ok("enable", button="b")["saved"] is False
        assert "debounced_state_failing 1" in daemon.cli("status", "--prometheus").stdout
    assert lines(folder / "starts") == []
    (folder / "paper").touch()
    assert client.trigger("a") == "accepted"
    assert client.ok("status")["storage"]["state"] == "ok"


def test_a_release_that_a_crash_left_owing_runs_once(daemon, folder):
    actions = {"on": {}, "off": {"gesture": "release", "run": f"echo off >>{folder}/motor"}}
    config = buttons(a={"actions": actions})
    held = evemu.keyboard() + evemu.event_line(0.01, 1, KEY_F13, 1) + evemu.event_line(0.01, 0, 0, 0)
    daemon.start(config, "--input", write(folder / "held.evemu", held + evemu.event_line(600, 0, 0, 0)))
    wait_for(lambda: state.query(daemon, "SELECT * FROM releases"), "the release to be stored")
    daemon.stop(signal.SIGKILL)
    daemon.start(config)
    subscriber = daemon.subscribe_from_start()
    assert subscriber.event("accepted", action="off")["interrupted"] is True
    subscriber.event("finished", action="off")
    daemon.stop()
    daemon.start(config)
    daemon.stop()
    assert lines(folder / "motor") == ["off"]


def test_pulses_that_wait_at_sigterm_are_counted_in_their_rejection(daemon):
    client = daemon.start(buttons(coin={"settle": "1h"}))
    subscriber = daemon.subscribe()
    assert [client.trigger("coin") for _ in range(3)] == ["waiting"] * 3
    daemon.stop()
    assert subscriber.event("rejected", reason="cancelled")["count"] == 3


def test_a_second_daemon_cannot_have_the_folder(daemon, folder):
    daemon.start(buttons(a={}))
    second = ["run", "--config", daemon.config, "--socket", folder / "second", "--state-dir", daemon.state]
    assert "another daemon" in debounced(*second, status=1).stderr
    assert not (folder / "second").exists()


def test_a_disabled_button_that_gets_a_new_name_and_a_new_key_is_warned_of(daemon):
    client = daemon.start(buttons(old={}))
    client.ok("disable", button="old")
    daemon.config.write_text(buttons(new={"key": "KEY_A"}))
    assert "old" in daemon.cli("reload").stderr and "renamed" in daemon.cli("status").stdout
    daemon.wait_for_log("renamed")
    client.ok("enable", button="old")
    assert "disabled_absent" not in client.ok("status")


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"run": "true", "recover": "true"}, "needs durable"),
        ({"durable": True, "ack": "1s", "recover": "true"}, "there is none"),
        ({"durable": True, "guard": False}, "guard: false"),
        ({"durable": True, "key": "any"}, "reveal"),
    ],
)
def test_settings_that_cannot_work_are_refused(folder, settings, complaint):
    config = write(folder / "config.yaml", json.dumps({"buttons": {"a": {"key": "KEY_A", **settings}}}))
    assert complaint in debounced("check", "--config", config, status=2).stderr
