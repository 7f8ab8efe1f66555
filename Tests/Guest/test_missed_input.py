"""Presses that come while the installed service restarts."""

import json
import os
import signal
import threading
import time
from contextlib import closing

import pytest
from evdev import ecodes as e

from support.client import Client
from support.desktop import clones_of, opening_clones
from support.program import debounced, run, summary
from support.service import SOCKET, STATE, stored_descriptors, unit_property, unit_setting
from support.uinput import Keyboard
from support.wait import wait_for


def counting(access, **settings):
    coin = {"key": "KEY_A", "cooldown": 0, "chatter": "5ms", **settings}
    return json.dumps({"devices": {"slot": {"name": "Test keyboard", "access": access}}, "buttons": {"coin": coin}})


def insert(slot):
    slot.down()
    time.sleep(0.05)
    slot.up()
    time.sleep(0.05)


def verdicts_of_this_run(count):
    with closing(Client(SOCKET)) as client:
        client.ok("subscribe", since=0, instance=client.ok("status")["instance"])
        verdicts = client.verdicts(count)
        counts = client.button("coin")["counts"]
        assert counts["accepted"] + sum(counts["rejected"].values()) == count
        return verdicts


def kill_and(act):
    """Under `slow_restart`, no daemon runs until `act` is over."""
    killed = unit_property("MainPID")
    os.kill(int(killed), signal.SIGKILL)
    wait_for(lambda: unit_property("SubState") == "auto-restart", "the end")
    act()
    run("systemctl", "restart", "debounced")


@pytest.fixture
def slow_restart(installed):
    with unit_setting("RestartSec=1h"):
        yield


def test_no_coin_is_lost_to_a_restart(service_with, plug):
    slot, done, coins = plug(Keyboard), threading.Event(), []

    def pay():
        while not done.wait(0.4):
            insert(slot)
            coins.append(1)

    with service_with(counting("observe")):
        payer = threading.Thread(target=pay)
        payer.start()
        run("systemctl", "restart", "debounced")
        time.sleep(1)
        done.set()
        payer.join()
    rows = map(json.loads, debounced("history", "--json", "--state-dir", STATE).stdout.splitlines())
    assert [row["event"] for row in rows if row["event"] in ("accepted", "rejected")] == ["accepted"] * len(coins)
    assert len(coins) > 2


@pytest.mark.parametrize("access", ["observe", "filter", "exclusive"])
def test_presses_after_a_crash_are_judged_once_and_reach_the_desktop_once(
    service_with, slow_restart, plug, read, access
):
    slot = plug(Keyboard)
    config = counting(access, durable=access == "exclusive")
    with opening_clones(*([slot] if access == "filter" else [])), service_with(config) as client:
        wait_for(lambda: stored_descriptors() == 1 + (access == "filter"), "the descriptors to be stored")
        readers = [read(node) for node in (slot.path, *clones_of(slot.path))]
        insert(slot)
        client.verdicts(1)
        time.sleep(0.2)
        kill_and(lambda: [insert(slot) for _ in range(3)])
        insert(slot)
        verdicts = verdicts_of_this_run(4)
        assert summary(verdicts) == [("coin", "accepted")] * 4
        assert all(verdict["gap_ms"] >= 100 for verdict in verdicts[1:])
        time.sleep(0.2)
        got = sum(reader.values(e.EV_KEY, e.KEY_A).count(1) for reader in readers)
        assert got == (3 if access == "exclusive" else 5)
        assert stored_descriptors() == 1 + (access == "filter")


def test_a_press_over_10_s_old_is_stale_and_a_full_queue_keeps_its_newest(service_with, slow_restart, plug):
    slot = plug(Keyboard)

    def wait_long():
        insert(slot)
        time.sleep(10)
        insert(slot)

    with service_with(counting("observe")):
        wait_for(stored_descriptors, "the descriptor to be stored")
        kill_and(wait_long)
        assert [verdict.get("reason") for verdict in verdicts_of_this_run(2)] == ["stale", None]
        kill_and(lambda: [insert(slot) for _ in range(20)])
        with closing(Client(SOCKET)) as client:
            assert 0 < client.button("coin")["counts"]["accepted"] < 20
        assert "presses may be lost" in run("journalctl", "-u", "debounced").stdout
