"""A subscriber catches up over restarts, from the history."""

import json
import os
import signal
import sqlite3
from contextlib import closing

import pytest

from support.faults import in_background
from support.history_store import config, trigger_many

CONFIG = config(a={}, b={"once": True}, end={})


def run_with(daemon, *presses):
    """Starts a run, and returns its instance and the seq of each trigger."""
    client = daemon.start(CONFIG)
    return client.ok("status")["instance"], [client.ok("trigger", button=button)["seq"] for button in presses]


def until_end(daemon, client):
    """Every event up to one that this causes."""
    daemon.connect().trigger("end")
    events = []
    while (event := client.event()).get("button") != "end":
        events.append(event)
    assert "resent" not in event
    return events


def lengthen(daemon, count):
    """Adds acceptances to the one run of a stopped daemon, and returns the last seq."""
    with closing(sqlite3.connect(daemon.state / "history.db")) as database, database:
        ((last, time),) = database.execute("SELECT ifnull(max(seq), 0), max(time) FROM events")
        for seq in range(last + 1, last + count + 1):
            text = json.dumps({"event": "accepted", "seq": seq, "button": "a", "action": "x" * 100})
            database.execute("INSERT INTO events VALUES (NULL, ?, 1, ?, 'accepted', 'a', ?)", (time, seq, text))
    return last + count


def test_the_rest_of_that_run_comes_and_then_each_later_one(daemon):
    first, (seen, unseen) = run_with(daemon, "a", "a")
    daemon.stop()
    second, (between,) = run_with(daemon, "a")
    daemon.stop()
    third, (latest,) = run_with(daemon, "a")
    client = daemon.connect()
    reply = client.ok("subscribe", since=seen, instance=first, events=["accepted"])
    assert (reply["instance"], reply["missed"]) == (third, 0)
    events = [(event["instance"], event["seq"], event["resent"]) for event in until_end(daemon, client)]
    assert events == [(first, unseen, True), (second, between, True), (third, latest, True)]


def test_filters_apply_to_what_is_resent(daemon):
    first, _ = run_with(daemon, "a", "b", "b")
    daemon.stop()
    run_with(daemon, "b", "a")
    client = daemon.subscribe(since=0, instance=first, buttons=["b", "end"], events=["accepted", "rejected"])
    events = [(event["event"], event["button"]) for event in until_end(daemon, client)]
    assert events == [("accepted", "b"), ("rejected", "b"), ("rejected", "b")]


def test_since_without_instance_means_this_run(daemon):
    run_with(daemon, "a", "a", "a")
    daemon.stop()
    _, (seen, unseen) = run_with(daemon, "a", "a")
    events = until_end(daemon, daemon.subscribe(since=seen))
    assert [(event["seq"], event["resent"]) for event in events] == [(unseen, True)]


def test_an_unknown_instance_gets_only_live_events(daemon):
    run_with(daemon, "a")
    client = daemon.connect()
    assert "missed" not in client.ok("subscribe", since=0, instance="unheard of")
    assert until_end(daemon, client) == []


def test_there_is_no_gap_or_double_while_events_keep_coming(daemon):
    first, (seen,) = run_with(daemon, "a")
    daemon.stop()
    second, _ = run_with(daemon)
    presser, client = daemon.connect(), daemon.connect()
    trigger_many(presser, "a", 1300)
    with in_background(lambda: presser.trigger("a")):
        reply = client.ok("subscribe", since=seen, instance=first)
    events = [event for event in until_end(daemon, client) if event.get("instance", second) == second]
    assert reply["missed"] == 0
    assert [event["seq"] for event in events] == list(range(seen + 1, daemon.connect().ok("status")["seq"]))
    assert all(("resent" in event) == (event["seq"] <= reply["seq"]) for event in events)


def test_only_the_newest_that_fit_the_backlog_come_and_missed_counts_the_rest(daemon):
    first, _ = run_with(daemon)
    daemon.stop()
    last = lengthen(daemon, 10_000)
    run_with(daemon, "a")
    client = daemon.connect()
    missed = client.ok("subscribe", since=5, instance=first)["missed"]
    seqs = [event["seq"] for event in until_end(daemon, client) if event["instance"] == first]
    assert missed > 0 and len(seqs) > 3000
    assert seqs == list(range(5 + missed + 1, last + 1))


def test_a_stalled_disk_does_not_keep_a_client_from_live_events(daemon):
    daemon.state.mkdir()
    os.mkfifo(daemon.state / "history.db")
    run_with(daemon, "a")
    client = daemon.connect()
    assert "missed" not in client.ok("subscribe", since=0, instance="earlier")
    assert until_end(daemon, client) == []


@pytest.mark.parametrize("restarts", [False, True])
def test_missed_counts_no_number_that_a_durable_press_or_a_crash_has_skipped(daemon, restarts):
    settings = config(a={}, pay={"durable": True})
    daemon.start(settings)
    daemon.stop(signal.SIGKILL)
    client = daemon.start(settings)
    instance = client.ok("status")["instance"]
    trigger_many(client, "a", 2)
    assert client.ok("trigger", button="pay")["seq"] > 100_000
    trigger_many(client, "a", 1024)
    if restarts:
        daemon.stop()
        daemon.start(settings)
    assert daemon.connect().ok("subscribe", since=0, instance=instance)["missed"] == (0 if restarts else 3)
