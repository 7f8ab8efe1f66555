"""`learn --run` and `learn --save`, with recordings in place of the devices."""

import os
import subprocess

import pytest
import yaml
from test_panel_diagnosis import REL, REL_DIAL, SW, held, record

from support.evemu import KEY_F13, KEY_F14, keyboard, touchscreen
from support.program import BINARY, ROOT, debounced, needs_root, replay, run, summary, write
from support.wait import wait_for

SHIPPED = (ROOT / "systemd/config.yaml").read_text()
KEY_F15, KEY_POWER, KEY_ENTER = 185, 116, 28
F13 = keyboard((100, KEY_F13))
SCAN = keyboard(*((100 + 45 * index, key) for index, key in enumerate([*range(2, 12), KEY_ENTER])))


def corners(left, top, right, bottom):
    return touchscreen((100, left, top), (600, right, bottom), (1100, right, top))


MIRRORED = corners(900, 200, 500, 400)


@pytest.fixture
def learn(folder, daemon):
    """Saves a button beside the configuration that `daemon` would run on, and returns what was said."""
    write(daemon.config, SHIPPED)

    def learn(name, recording, *options, status=0):
        options = "--input", write(folder / "learnt.evemu", recording), "--config", daemon.config, *options
        return daemon.cli("learn", name, "--save", *options, status=status).stderr

    return learn


def verdicts(daemon, recording):
    recording = write(daemon.config.parent / "played.evemu", recording)
    lines = debounced("replay", "--json", "--config", daemon.config, recording).stdout.splitlines()
    return [event["button"] for event in map(yaml.safe_load, lines) if event["event"] == "accepted"]


def saved(folder):
    return sorted(os.listdir(folder / "config.d")) if (folder / "config.d").exists() else None


def test_the_running_daemon_gets_the_button_and_runs_exactly_that_command(folder, daemon, learn):
    text = 'a: b # "c" $HOME \\n `d` {e}, *f\n\t- é😀 \x1b\x7f\x85\xa0\u2028\ufeff\uffff\r\n '
    command = f"printf %s '{text}' >{folder}/draft; mv {folder}/draft {folder}/out  # the end\n"
    client = daemon.start(SHIPPED, "--input", write(folder / "idle.evemu", keyboard()))
    said = learn("print", F13, "--run", command)
    assert "config.d/print.yaml" in said and "The daemon has loaded it. Try it" in said
    assert yaml.safe_load((folder / "config.d/print.yaml").read_text())["buttons"]["print"]["run"] == command
    assert client.trigger("print") == "accepted"
    wait_for((folder / "out").exists, "the command")
    assert (folder / "out").read_bytes() == text.encode()


@pytest.mark.parametrize("command", ["true", "null", "[ -e a ]", "--version"])
def test_run_alone_prints_the_command_and_saves_nothing(folder, command):
    options = "--input", write(folder / "in.evemu", F13), "--config", write(folder / "config.yaml", SHIPPED)
    stanza = debounced("learn", "a", "--run", command, *options).stdout
    assert yaml.safe_load(stanza)["buttons"]["a"]["run"] == command
    assert summary(replay(folder, stanza, folder / "in.evemu")) == [("a", "accepted")]
    assert saved(folder) is None


@pytest.mark.parametrize("config", [SHIPPED, "", "devices: {keys: {kind: keyboard}}"])
def test_three_buttons_share_a_device(daemon, learn, config):
    write(daemon.config, config)
    names = {"m": KEY_F13, "a b: #é": KEY_F14, "no": KEY_F15}
    for name, key in names.items():
        said = learn(name, keyboard((100, key)), "--run", "true")
        assert "The daemon is not running. Start it with: debounced run --config" in said and "warning" not in said
    assert verdicts(daemon, keyboard(*((100 + key, key) for key in names.values()))) == list(names)


@pytest.mark.parametrize("recording", [corners(100, 100, 300, 300), MIRRORED, SCAN.replace("Test keyboard", "Reader")])
def test_a_configuration_without_devices_goes_on_reading_them_all(daemon, learn, recording):
    write(daemon.config, "buttons: {old: {key: KEY_F13}}")
    learn("new", recording)
    assert verdicts(daemon, F13) == ["old"]
    assert verdicts(daemon, recording)[0] == "new"


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "two\nlines", "é" * 126])
def test_a_name_that_is_no_file_name_is_refused_before_the_press(folder, learn, name):
    said = learn(name, F13, status=2)
    assert "cannot name a file" in said and "Press" not in said
    assert sorted(os.listdir(folder)) == ["config.yaml", "learnt.evemu"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--save"], "--save needs a NAME"),
        (["a", "--run", " "], "--run needs a COMMAND"),
        (["a", "--run", "echo", "hello"], "in quotes"),
        (["a", "--run", os.fsdecode(b"echo \xe9")], "not UTF-8"),
        (["a", "--save", "--config", ROOT / "examples/kiosk.yaml"], "only beside a file named config.yaml"),
        (["a", "--save", "--config", ROOT / "examples/config.yaml"], "there is no"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, cause):
    assert cause in debounced("learn", *arguments, status=2).stderr


def test_a_name_or_file_that_exists_is_refused_before_the_press(folder, daemon, learn):
    write(daemon.config, "buttons: {old: {key: KEY_A}}")
    (folder / "config.d").mkdir()
    mine = write(folder / "config.d/mine.yaml", "# mine\n")
    for name, cause in ("old", "config.yaml:1:11"), ("mine", "mine.yaml exists already"):
        said = learn(name, F13, status=1)
        assert cause in said and "Press" not in said
    assert saved(folder) == ["mine.yaml"] and mine.read_text() == "# mine\n"


@pytest.mark.parametrize("name", ["a", "z"])
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (F13, F13),
        (SCAN, SCAN),
        (corners(100, 100, 600, 600), corners(200, 200, 400, 400)),
        (corners(200, 200, 400, 400), corners(100, 100, 600, 600)),
    ],
    ids=["key", "scan", "inside", "around"],
)
def test_an_input_that_is_taken_is_refused_in_either_order_of_files(folder, learn, name, first, second):
    learn("m", first)
    assert 'the button "m" at' in learn(name, second, status=1)
    assert saved(folder) == ["m.yaml"]


def test_the_same_key_on_another_device_is_free(daemon, learn):
    other = F13.replace("Test keyboard", "Pedal")
    learn("one", F13)
    assert "warning" not in learn("two", other)
    assert (verdicts(daemon, F13), verdicts(daemon, other)) == (["one"], ["two"])


def test_overlaps_and_the_checks_warnings_are_shown(learn):
    learn("left", corners(100, 100, 500, 500))
    said = learn("right", corners(400, 100, 800, 500), "--run", "/no/such/program")
    assert 'overlaps the button "left"' in said and "right.yaml:" in said and "/no/such/program" in said


def test_a_wheel_and_a_switch_join_the_entry_of_a_key(folder, daemon, learn):
    inputs = {"push": held(KEY_F13, 100, 50), "lid": [(300, SW, 2, 1)], "dial": [(500, REL, REL_DIAL, 1)]}
    everything = [event for events in inputs.values() for event in events]
    has = [(kind, code) for _, kind, code, _ in everything]
    said = [learn(name, record(folder, events, has).read_text(), "--run", "true") for name, events in inputs.items()]
    assert "$DEBOUNCED_STATE" in said[1] and "$DEBOUNCED_BUTTON" in said[2]
    assert set(verdicts(daemon, record(folder, everything).read_text())) == {"push", "lid", "dial-plus"}


def test_a_power_key_comes_with_a_warning(learn):
    assert "HandlePowerKey=ignore" in learn("off", keyboard((100, KEY_POWER)))


@pytest.mark.parametrize(
    ("config", "recording", "cause"),
    [
        ("devices: {keys: {kind: keyboard, access: ignore}}", F13, "ignores this device"),
        ("devices: {keys: {kind: keyboard}}", SCAN, "takes this scanner for a keyboard"),
        ("devices: {screen: {kind: touchscreen}}", MIRRORED, "lacks calibration: [-1, 0, 1, 0, 1, 0]"),
    ],
    ids=["ignored", "scanner", "mirrored"],
)
def test_an_entry_that_must_change_first_is_named(folder, daemon, learn, config, recording, cause):
    write(daemon.config, config)
    said = learn("new", recording, status=1)
    assert cause in said and "config.yaml:1:11" in said
    assert saved(folder) is None


def test_a_result_that_fails_the_check_leaves_nothing(folder, daemon, learn):
    write(daemon.config, "devices: {}\n" + "#" * (2**20 - 20))
    said = learn("new", F13, status=2)
    assert "larger than the limit" in said and "Nothing was saved" in said
    assert saved(folder) is None


def test_the_file_honours_the_umask(folder, learn):
    usual = os.umask(0o077)
    try:
        learn("new", F13)
    finally:
        os.umask(usual)
    assert [(folder / name).stat().st_mode & 0o727 for name in ("config.d", "config.d/new.yaml")] == [0o705, 0o600]


@needs_root
def test_without_permission_it_asks_for_sudo_before_the_press(folder):
    run("cp", BINARY, folder)
    command = folder / "debounced", "learn", "a", "--save", "--config", write(folder / "config.yaml", SHIPPED)
    result = subprocess.run(command, user="nobody", capture_output=True, text=True)
    assert result.returncode == 1 and "run this with sudo" in result.stderr and "Press" not in result.stderr


@pytest.mark.parametrize("config", [SHIPPED, "buttons: {new: {key: KEY_A}}"], ids=["empty", "namesake"])
def test_a_daemon_on_other_files_is_not_taken_for_success(folder, daemon, config):
    daemon.start(config)
    (folder / "other").mkdir()
    options = "--input", write(folder / "in.evemu", F13), "--config", write(folder / "other/config.yaml", SHIPPED)
    said = daemon.cli("learn", "new", "--save", *options).stderr
    assert "runs on other files" in said and "has loaded" not in said
    if config != SHIPPED:
        assert daemon.log().count("loaded 1 button") == 1


def test_each_saved_file_stands_alone_and_can_be_replaced(daemon, folder, learn):
    learn("a", F13)
    learn("b", keyboard((100, KEY_F14)))
    (folder / "config.d/a.yaml").unlink()
    assert verdicts(daemon, keyboard((100, KEY_F14))) == ["b"]
    assert "--replace" in learn("b", F13, status=1)
    learn("b", F13, "--replace")
    assert verdicts(daemon, keyboard((100, KEY_F13), (900, KEY_F14))) == ["b"]


@needs_root
def test_under_sudo_the_command_gets_the_user_who_typed_it(folder):
    options = "--input", write(folder / "f13.evemu", F13), "--config", write(folder / "c.yaml", SHIPPED)
    stanza = debounced("learn", "a", "--run", "id", *options, env={"SUDO_USER": "nobody"}).stdout
    assert yaml.safe_load(stanza)["buttons"]["a"]["user"] == "nobody"
