"""`replay` on good and bad files. The guards themselves are covered in Tests/Scenarios."""

import pytest

from support import evemu
from support.evemu import KEY_F13, KEY_F14
from support.program import buttons, debounced, replay, summary, write

GOOD = evemu.keyboard((0, KEY_F13), (100, KEY_F13))
CONFIG = buttons(shutter={"cooldown": "1s"}, other={})


def test_the_table_has_a_plain_row_for_each_verdict(folder):
    config, recording = write(folder / "config.yaml", CONFIG), write(folder / "keys.evemu", GOOD)
    table = debounced("replay", "--config", config, recording).stdout
    rows = [line for line in table.splitlines() if "shutter" in line]
    assert "accepted" in rows[0]
    assert any("cooldown" in row for row in rows[1:])
    assert "\x1b" not in table


def test_no_command_is_run(folder):
    config = buttons(a={"run": ["touch", str(folder / "ran")]})
    assert summary(replay(folder, config, write(folder / "keys.evemu", GOOD))) == [("a", "accepted")] * 2
    assert not (folder / "ran").exists()


def test_several_recordings_play_together(folder):
    other = write(folder / "other.evemu", evemu.keyboard((50, KEY_F14)))
    verdicts = replay(folder, CONFIG, write(folder / "keys.evemu", GOOD), other)
    assert [(event["t_ms"], event["button"]) for event in verdicts] == [(0, "shutter"), (50, "other"), (100, "shutter")]


@pytest.mark.parametrize(
    "text", ["\ufeff" + GOOD, GOOD.replace("\n", "\r\n"), GOOD.rstrip()], ids=["BOM", "CRLF", "no final newline"]
)
def test_an_editor_does_not_change_what_a_recording_means(folder, text):
    verdicts = replay(folder, CONFIG, write(folder / "keys.evemu", text))
    assert summary(verdicts) == [("shutter", "accepted"), ("shutter", "cooldown")]


@pytest.mark.parametrize(
    "line",
    [
        "E: 1.000000 0001",
        "E: soon 0001 00b7 0001",
        "E: 1.000000 0001 zzzz 0001",
        "E: 1.000000 0001 00b7 99999999999999999999",
        "E: 99999999999999999999.000000 0001 00b7 0001",
        pytest.param("#" * 70_000, id="over 64 KiB"),
    ],
)
def test_a_bad_line_is_refused_with_its_place(folder, line):
    recording = write(folder / "bad.evemu", GOOD + line + "\n")
    result = debounced("replay", "--config", write(folder / "config.yaml", CONFIG), recording, status=1)
    assert f"{recording}:{len(GOOD.splitlines()) + 1}: " in result.stderr


@pytest.mark.parametrize(
    "content", [None, b"", b"Dear diary\n", bytes(range(256))], ids=["missing", "empty", "prose", "binary"]
)
def test_a_file_that_is_no_recording_is_refused_by_name(folder, content):
    recording = folder / "bad.evemu"
    if content is not None:
        recording.write_bytes(content)
    result = debounced("replay", "--config", write(folder / "config.yaml", CONFIG), recording, status=1)
    assert str(recording) in result.stderr
