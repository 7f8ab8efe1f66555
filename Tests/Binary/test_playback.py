"""`run --input`: a recording in place of the devices."""

import os

from support import evemu
from support.evemu import KEY_F13, KEY_F14
from support.program import BINARY, ROOT, buttons, debounced, replay, run, summary, write


def test_a_mashed_key_runs_its_command_once(daemon, folder):
    mash = write(folder / "mash.evemu", evemu.keyboard(*((100 * press, KEY_F13) for press in range(10))))
    daemon.start(buttons(a={"run": "echo pressed on $DEBOUNCED_DEVICE; exec sleep 600"}), "--input", mash)
    assert summary(daemon.subscribe_from_start().verdicts(10)) == [("a", "accepted")] + [("a", "busy")] * 9
    daemon.wait_for_log("pressed on Test keyboard")
    assert daemon.log().count("pressed on Test keyboard") == 1


def test_live_verdicts_equal_those_of_replay_but_give_no_key_away(daemon, folder):
    config = buttons(a={"cooldown": "200ms"}, b={"settle": "100ms"})
    clicks = [(0, KEY_F13), (50, KEY_F13), (150, KEY_F13), (250, KEY_F13), (300, KEY_F14), (380, KEY_F14)]
    recording = write(folder / "keys.evemu", evemu.keyboard(*clicks))
    daemon.start(config, "--input", recording)
    live, replayed = daemon.subscribe_from_start().verdicts(len(clicks)), replay(folder, config, recording)
    assert summary(live) == summary(replayed)
    assert all("key" in event for event in replayed)
    assert not any("key" in event for event in live)


def test_a_description_and_its_events_may_be_two_files(daemon, folder):
    description, first, rest = evemu.keyboard((0, KEY_F13)).partition("E: ")
    files = write(folder / "keys.desc", description), write(folder / "keys.events", first + rest)
    daemon.start(buttons(a={}), "--input", files[0], "--input", files[1])
    assert summary(daemon.subscribe_from_start().verdicts(1)) == [("a", "accepted")]


def test_the_sample_shows_a_click_a_bounce_a_mash_and_a_later_click(folder):
    places = ["--socket", folder / "socket", "--state-dir", folder / "state"]
    sample = ROOT / "examples/sample.evemu"
    table = debounced("run", "--default-config", "--table", "--input", sample, "--exit-at-end", *places).stdout
    words = [word for line in table.splitlines() for word in ("accepted", "chatter", "cooldown") if word in line]
    assert words == ["accepted", "chatter", "cooldown", "cooldown", "cooldown", "accepted"]


def test_make_run_refuses_a_fallback_folder_that_others_can_enter(folder):
    planted = folder / f"debounced-{os.geteuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    result = run(ROOT / "scripts/run", BINARY, status=1, env={"XDG_RUNTIME_DIR": "", "TMPDIR": str(folder)})
    assert "not a private folder" in result.stderr
