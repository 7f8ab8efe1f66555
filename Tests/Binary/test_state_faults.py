"""State files that this daemon did not write."""

import os
import shutil
import signal
import subprocess

import pytest

from support import state
from support.disk import Disk
from support.program import BINARY, ROOT, buttons
from support.recovery import Subject, keyed
from support.stored import stored_events
from support.wait import wait_for

BUTTONS = keyed(enabled={"enabled": False}, disabled={}, once={"once": True}, limit={"limit": 3})
# Written by the first release. Never regenerate it: a new format gets a new file beside it.
FORMAT_1 = ROOT / "Tests/fixtures/state-v1.json"
FORMAT_2 = ROOT / "Tests/fixtures/state-v2.sql"

NOTHING_SET = '{"version":1,"enabled":{},"uses":{}}'
UNREADABLE = {
    "empty": (b"", "damaged"),
    "cut short": (FORMAT_1.read_bytes()[:40], "damaged"),
    "zeroed": (bytes(4096), "damaged"),
    "nested": (b"[" * 100_000, "damaged"),
    "wrong type": (b'{"version":1,"enabled":{"disabled":"no"},"uses":{}}', "damaged"),
    "negative count": (b'{"version":1,"enabled":{},"uses":{"limit":{"press":-1}}}', "damaged"),
    "newer": (b'{"version":2,"buttons":[]}', "newer version"),
}


def test_format_1_is_still_understood(daemon):
    daemon.state.mkdir()
    shutil.copy(FORMAT_1, daemon.state / "state.json")
    client = Subject(daemon, BUTTONS).client
    verdicts = [client.trigger(name) for name in ("enabled", "disabled", "once", "limit", "limit")]
    assert verdicts == ["accepted", "disabled", "once", "accepted", "limit"]


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_reported_and_kept_and_new_state_still_survives(daemon, name):
    contents, complaint = UNREADABLE[name]
    daemon.state.mkdir()
    (daemon.state / "state.json").write_bytes(contents)
    subject = Subject(daemon, BUTTONS)
    assert complaint in daemon.log()
    subject.client.ok("disable", button="disabled")
    subject.assert_recovered()
    daemon.stop(signal.SIGKILL)
    assert daemon.start(subject.config()).trigger("disabled") == "disabled"
    assert (daemon.state / "state.json").read_bytes() == contents


def test_what_was_set_beside_a_damaged_file_holds_once_that_is_removed(daemon):
    daemon.state.mkdir()
    (daemon.state / "state.json").write_text("{")
    subject = Subject(daemon, BUTTONS)
    subject.client.ok("disable", button="disabled")
    assert daemon.stop() == 0
    (daemon.state / "state.json").unlink()
    assert daemon.start(subject.config()).trigger("disabled") == "disabled"


@pytest.mark.parametrize(("usual", "verdict"), [(None, "disabled"), ("{", "disabled"), (NOTHING_SET, "accepted")])
def test_the_spare_of_format_1_counts_unless_the_usual_file_can_be_read(daemon, usual, verdict):
    daemon.state.mkdir()
    if usual:
        (daemon.state / "state.json").write_text(usual)
    shutil.copy(FORMAT_1, daemon.state / "state.spare.json")
    assert Subject(daemon, BUTTONS).client.trigger("disabled") == verdict


def test_format_1_is_taken_over_once_and_left_as_it_was(daemon):
    daemon.state.mkdir()
    shutil.copy(FORMAT_1, daemon.state / "state.json")
    subject = Subject(daemon, BUTTONS)
    subject.client.ok("enable", button="disabled")
    daemon.stop(signal.SIGKILL)
    assert daemon.start(subject.config()).trigger("disabled") == "accepted"
    assert (daemon.state / "state.json").read_bytes() == FORMAT_1.read_bytes()


@pytest.mark.parametrize("syncs", range(8))
def test_the_migration_may_be_killed_at_any_sync(daemon, folder, syncs):
    daemon.state.mkdir()
    shutil.copy(FORMAT_1, daemon.state / "state.json")
    daemon.config.write_text("history: off")
    env = os.environ | Disk(folder).env | {"SYNCS_BEFORE_DEATH": str(syncs)}
    with subprocess.Popen([BINARY, *daemon.arguments], env=env, stderr=subprocess.DEVNULL) as first:
        wait_for(lambda: first.poll() is not None or state.is_served(daemon), "the first start")
        first.kill()
    client = Subject(daemon, BUTTONS).client
    verdicts = [client.trigger(name) for name in ("enabled", "disabled", "once", "limit", "limit")]
    assert verdicts == ["accepted", "disabled", "once", "accepted", "limit"]


def test_format_2_is_still_understood(daemon):
    daemon.state.mkdir()
    state.load(daemon, FORMAT_2)
    settings = {"cooling": {"cooldown": "30d"}, "locked": {}, "pay": {"durable": True, "ack": "forever"}}
    client = daemon.start(buttons(disabled={}, once={"once": True}, **settings))
    assert [one["button"] for one in daemon.connect().ok("subscribe", ack=True)["unfinished"]] == ["pay"]
    verdicts = [client.trigger(name) for name in ("disabled", "once", *settings)]
    assert verdicts == ["disabled", "once", "cooldown", "locked", "busy"]
    assert client.ok("status")["storage"]["lost"] is False


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_what_a_crash_of_each_release_left_opens_whole(daemon, release):
    # Each was killed in a payment, with all its state still in the log. Never regenerate them.
    shutil.copytree(ROOT / f"Tests/fixtures/crash-{release}", daemon.state)
    config = buttons(
        pay={"durable": True, "ack": "forever"},
        prize={"once": True, "gesture": "tap"},
        shut={},
        extra={"enabled": False},
    )
    client = daemon.start(config)
    [payment] = daemon.connect().ok("subscribe", ack=True)["unfinished"]
    verdicts = [client.trigger(name) for name in ("pay", "prize", "shut", "extra")]
    assert verdicts == ["busy", "once", "disabled", "accepted"]
    client.ok("done", of=payment["seq"], instance=payment["instance"])
    wait_for(lambda: client.button("pay")["ready"], "the payment to end")
    assert client.ok("trigger", button="pay")["seq"] > payment["seq"]
    assert daemon.stop() == 0
    accepted = [event["button"] for event in stored_events(daemon.state, "accepted")]
    assert accepted == ["prize", "pay", "extra", "pay"]


@pytest.mark.parametrize("contents", [b"", bytes(8192), b"SQLite format 3\0" + bytes(range(256)) * 16])
def test_a_damaged_database_is_kept_and_said_to_be_lost(daemon, contents):
    daemon.state.mkdir()
    (daemon.state / "state.db").write_bytes(contents)
    subject = Subject(daemon, BUTTONS)
    assert subject.client.ok("status")["storage"]["lost"] is True
    assert "state.db.damaged" in daemon.cli("status").stdout
    assert "saved" not in subject.client.ok("disable", button="disabled")
    daemon.stop(signal.SIGKILL)
    assert daemon.start(subject.config()).trigger("disabled") == "disabled"
    assert (daemon.state / "state.db.damaged").read_bytes() == contents


def test_a_database_of_a_newer_version_is_left_alone(daemon):
    daemon.state.mkdir()
    state.query(daemon, "PRAGMA user_version = 3")
    contents = (daemon.state / "state.db").read_bytes()
    client = Subject(daemon, BUTTONS).client
    assert client.ok("disable", button="disabled")["saved"] is False
    assert client.trigger("once") == "unsaved"
    assert "newer version" in daemon.cli("status").stdout
    assert (daemon.state / "state.db").read_bytes() == contents


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")
def test_root_leaves_the_file_to_the_owner_of_its_folder(daemon):
    daemon.state.mkdir()
    os.chown(daemon.state, 1234, 1234)
    Subject(daemon, BUTTONS).client.ok("disable", button="disabled")
    assert (daemon.state / "state.db").stat().st_uid == 1234


def test_the_largest_count_does_not_overflow(daemon):
    daemon.state.mkdir()
    (daemon.state / "state.json").write_text(
        f'{{"version":1,"enabled":{{}},"uses":{{"limit":{{"press":{2**63 - 1}}}}}}}'
    )
    subject = Subject(daemon, BUTTONS)
    assert subject.client.trigger("limit", force=True) == "accepted"
    subject.assert_recovered()
