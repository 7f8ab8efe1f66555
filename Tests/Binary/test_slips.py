"""Files that an earlier release read wrongly without a word."""

import pytest

from support import evemu
from support.program import replay, summary, write


@pytest.mark.parametrize("text", ["devices:\n", "devices:\n  # keys: {kind: keyboard}\n"])
def test_devices_with_no_entries_reads_nothing(folder, text):
    recording = write(folder / "a.evemu", evemu.keyboard((100, evemu.KEY_F13)))
    assert len(summary(replay(folder, "buttons: {a: {key: F13}}", recording))) == 1
    assert not replay(folder, text + "buttons: {a: {key: F13}}", recording)


def test_a_reload_of_an_empty_file_keeps_the_buttons(daemon):
    client = daemon.start("buttons: {a: {key: F13}}")
    write(daemon.config, "# all gone\n")
    assert "sets nothing" in daemon.cli("reload", status=2).stderr
    assert client.trigger("a") == "accepted"


def test_a_reload_prints_the_warnings(daemon):
    daemon.start("buttons: {a: {key: F13}}")
    write(daemon.config, "buttons: {a: {key: F13}, b: {key: F13}}")
    assert "shadowed" in daemon.cli("reload").stderr


def test_a_start_with_no_last_good_configuration_takes_the_safest_reading(daemon):
    (daemon.config.parent / "config.d").mkdir()
    write(daemon.config.parent / "config.d/draft.yml", "buttons: [")
    client = daemon.start("""
        history: {keep: 6M}
        buttons:
          pay: {key: F13, group: till, cooldown: 100.000ms, chatter: 50m}
          cancel: {key: F14, group: Till}
        """)
    assert [client.trigger("pay"), client.trigger("cancel")] == ["accepted", "sibling"]
    assert client.button("pay")["remaining_ms"] > 50_000
    assert client.ok("status")["files"]["reload_failed"]
    assert "going on with the safest reading" in daemon.log()
    assert not list(daemon.state.glob("last-good-*"))
