"""State files that this daemon did not write."""

import os
import shutil
import signal

import pytest

from support.program import ROOT
from support.recovery import Subject, keyed

BUTTONS = keyed(enabled={"enabled": False}, disabled={}, once={"once": True}, limit={"limit": 3})
# Written by the first release. Never regenerate it: a new format gets a new file beside it.
FORMAT_1 = ROOT / "Tests/fixtures/state-v1.json"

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


def test_the_spare_takes_over_once_the_damaged_file_is_removed(daemon):
    daemon.state.mkdir()
    (daemon.state / "state.json").write_text("{")
    subject = Subject(daemon, BUTTONS)
    subject.client.ok("disable", button="disabled")
    assert daemon.stop() == 0
    (daemon.state / "state.json").unlink()
    assert daemon.start(subject.config()).trigger("disabled") == "disabled"
    assert [path.name for path in daemon.state.iterdir()] == ["state.json"]


def test_the_spare_is_set_aside_once_the_damaged_file_is_mended(daemon):
    daemon.state.mkdir()
    (daemon.state / "state.json").write_text('{"version":1,"enabled":{},"uses":{}}')
    (daemon.state / "state.spare.json").write_text('{"version":1,"enabled":{"disabled":false},"uses":{}}')
    Subject(daemon, BUTTONS)
    assert "state.spare.json.old" in daemon.log()
    assert sorted(path.name for path in daemon.state.iterdir()) == ["state.json", "state.spare.json.old"]


@pytest.mark.skipif(os.geteuid() != 0, reason="it needs root")
def test_root_leaves_the_file_to_the_owner_of_its_folder(daemon):
    daemon.state.mkdir()
    os.chown(daemon.state, 1234, 1234)
    Subject(daemon, BUTTONS).client.ok("disable", button="disabled")
    assert (daemon.state / "state.json").stat().st_uid == 1234


def test_the_largest_count_does_not_overflow(daemon):
    daemon.state.mkdir()
    (daemon.state / "state.json").write_text(
        f'{{"version":1,"enabled":{{}},"uses":{{"limit":{{"press":{2**63 - 1}}}}}}}'
    )
    subject = Subject(daemon, BUTTONS)
    assert subject.client.trigger("limit", force=True) == "accepted"
    subject.assert_recovered()
