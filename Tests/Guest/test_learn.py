import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from evdev import ecodes as e

from support.program import BINARY, debounced, write
from support.uinput import Keyboard, Touchscreen
from support.wait import PATIENCE, wait_for


def converse(*arguments, prompt, act):
    """Returns what the command printed, and what it said on the way."""
    with subprocess.Popen([BINARY, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        said = ""
        while prompt not in said:
            said += process.stderr.readline()
            assert process.poll() is None, said
        act(process)
        printed, rest = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, said + rest
    return printed, said + rest


def learn(folder, act, *name):
    config = write(folder / "empty.yaml", "devices: {}")
    return converse("learn", *name, "--config", config, prompt="Press a key", act=act)


@pytest.mark.parametrize(
    ("corners", "setting"),
    [
        ([(200, 900), (400, 500), (200, 500)], "rotate: 90"),
        ([(900, 200), (500, 400), (500, 200)], "calibration: [-1, 0, 1, 0, 1, 0]"),
    ],
)
def test_learn_corrects_the_axes_and_its_region_takes_a_touch(daemon, folder, plug, corners, setting):
    screen = plug(Touchscreen)
    stanza, _ = learn(folder, lambda _: [screen.press(corner) for corner in corners], "no: <b>")
    assert setting in stanza and "region: {x: 10%, y: 20%, width: 40.1%, height: 20.1%}" in stanza
    daemon.start(stanza)
    subscriber = daemon.subscribe()
    screen.press(corners[1])
    assert subscriber.event("accepted")["button"] == "no: <b>"


def test_learn_makes_a_chord_and_singles_out_one_of_two_alike(daemon, folder, plug):
    plug(Keyboard)
    second = plug(Keyboard)

    def chord(_):
        second.down(e.KEY_LEFTCTRL)
        second.press(e.KEY_A)
        second.up(e.KEY_LEFTCTRL)

    stanza, _ = learn(folder, chord)
    assert "key: KEY_LEFTCTRL+KEY_A" in stanza
    assert [device["path"] for device in daemon.start(stanza).ok("status")["devices"]] == [second.path]


def test_learn_tells_a_scanner_from_a_key(daemon, folder, plug):
    keyboard = plug(Keyboard)

    def scan(_):
        for key in e.KEY_4, e.KEY_7, e.KEY_1, e.KEY_1, e.KEY_ENTER:
            keyboard.down(key)
            keyboard.up(key)

    assert learn(folder, lambda _: keyboard.press())[0].endswith("key: KEY_A\n")
    stanza, said = learn(folder, scan)
    assert "scanner: true" in stanza and "4711" not in stanza + said
    daemon.start(stanza + "    reveal: true\n")
    subscriber = daemon.subscribe()
    scan(None)
    assert subscriber.event("accepted")["code"] == "4711"


def test_a_live_tune_reports_on_ctrl_c(plug):
    keyboard = plug(Keyboard)

    def mash(process):
        for _ in range(7):
            keyboard.press()
        process.send_signal(signal.SIGINT)

    (found,) = json.loads(converse("tune", "--json", prompt="Ctrl-C", act=mash)[0])
    assert (found["input"], found["presses"]) == ("KEY_A", 7) and "chatter_ms" in found


def test_both_say_that_the_daemon_has_grabbed_a_device(daemon, plug):
    plug(Keyboard)
    daemon.start(f"devices: {{keys: {{name: {Keyboard.name}, access: filter}}}}")
    daemon.wait_for_log("device keys: filtering")
    assert "is grabbed" in debounced("learn", "--for", "10ms", status=1).stderr
    assert "is grabbed" in debounced("tune", "--for", "10ms").stderr


def test_the_enter_that_started_learn_is_not_learnt_though_it_bounces(folder, plug):
    keyboard = plug(Keyboard)
    keyboard.down(e.KEY_ENTER)
    command = BINARY, "learn", "--config", write(folder / "empty.yaml", "devices: {}")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        waits_in = Path(f"/proc/{process.pid}/wchan")
        wait_for(lambda: re.search("nanosleep|poll", waits_in.read_text()), "learn to have opened the devices")
        for edge in keyboard.up, keyboard.down, keyboard.up:
            edge(e.KEY_ENTER)
        assert any("Press a key" in line for line in process.stderr)
        keyboard.press(e.KEY_F9)
        assert process.communicate(timeout=PATIENCE)[0].endswith("key: KEY_F9\n")


def test_ctrl_c_on_the_machines_own_keyboard_is_not_saved(folder, plug):
    keyboard = plug(Keyboard)
    command = BINARY, "learn", "a", "--save", "--config", write(folder / "config.yaml", "devices: {}")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any("Press a key" in line for line in process.stderr)
        keyboard.down(e.KEY_LEFTCTRL)
        keyboard.down(e.KEY_C)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 1
    assert not (folder / "config.d").exists()


def test_learn_hears_a_grabbed_panel_through_the_daemon_and_its_press_runs_nothing(daemon, folder, plug):
    panel = plug(Keyboard)
    entry = f"devices: {{panel: {{path: {panel.path}, access: exclusive}}}}"
    client = daemon.start(f"{entry}\nbuttons: {{a: {{key: A, run: touch {folder}/ran}}}}")
    client.ok("subscribe")
    wait_for(lambda: client.ok("status")["devices"], "the grab")
    options = "--config", daemon.config, "--socket", daemon.socket
    stanza, _ = converse("learn", "b", *options, prompt="Press a key", act=lambda _: panel.press(e.KEY_A))
    assert "key: KEY_A" in stanza
    assert client.event("accepted", "rejected")["event"] == "rejected"
    wait_for(lambda: client.button("a")["ready"], "the end of learning")
    assert not (folder / "ran").exists()
