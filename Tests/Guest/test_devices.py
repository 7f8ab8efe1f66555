"""What real device nodes do to the daemon, with udev running."""

import json
import shutil
import signal

from evdev import ecodes as e

from support.processes import process_status
from support.program import BINARY, debounced, summary, write
from support.uinput import Keyboard, Mouse, Touchscreen
from support.wait import wait_for

CONFIG = """
devices: {keys: {name: Test keyboard}}
defaults: {cooldown: 0, chatter: 0}
buttons:
  a: {key: KEY_A}
  b: {key: KEY_B}
  settling: {key: KEY_S, settle: 1h}
"""


def start_reading(daemon, config, device):
    client = daemon.start(config)
    client.ok("subscribe")
    wait_for(lambda: device.name in client.device_names(), "the device to be opened")
    return client


def test_it_starts_with_no_device_and_takes_only_the_matching_one_that_comes_later(daemon, plug):
    client = daemon.start(CONFIG)
    client.ok("subscribe")
    assert client.device_names() == set()
    plug(Mouse)
    keyboard = plug(Keyboard)
    client.event("device", device="keys", present=True)
    keyboard.press()
    assert client.event("accepted")["device"] == "keys"
    assert client.device_names() == {Keyboard.name}


def test_a_key_that_is_down_when_its_device_is_opened_is_ignored(daemon, plug):
    keyboard = plug(Keyboard)
    keyboard.down(e.KEY_A)
    client = start_reading(daemon, CONFIG, keyboard)
    keyboard.up(e.KEY_A)
    keyboard.press(e.KEY_B)
    keyboard.press(e.KEY_A)
    assert summary(client.verdicts(2)) == [("b", "accepted"), ("a", "accepted")]


def test_unplugging_ends_the_press_and_cancels_what_was_settling(daemon, plug):
    keyboard = plug(Keyboard)
    client = start_reading(daemon, CONFIG, keyboard)
    keyboard.down(e.KEY_S)
    wait_for(lambda: client.button("settling")["down"], "the press")
    keyboard.unplug()
    client.event("device", device="keys", present=False)
    assert summary(client.verdicts(1)) == [("settling", "cancelled")]
    assert not client.button("settling")["down"]
    assert client.device_names() == set()


def test_syn_dropped_fires_nothing_and_a_release_it_hid_leaves_no_key_stuck(daemon, plug):
    keyboard = plug(Keyboard)
    client = start_reading(daemon, CONFIG, keyboard)
    keyboard.down(e.KEY_A)
    client.event("accepted", button="a")

    daemon.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: process_status(daemon.process.pid)["State"].startswith("T"), "the daemon to stop")
    keyboard.up(e.KEY_A)
    keyboard.down(e.KEY_B)
    for _ in range(300):
        keyboard.down(e.KEY_Z)
        keyboard.up(e.KEY_Z)
    daemon.process.send_signal(signal.SIGCONT)

    wait_for(lambda: not client.button("a")["down"], "the press to be interrupted")
    keyboard.up(e.KEY_B)
    keyboard.press(e.KEY_A)
    keyboard.press(e.KEY_B)
    assert summary(client.verdicts(2)) == [("a", "accepted"), ("b", "accepted")]
    daemon.wait_for_log(f"the kernel dropped events of {keyboard.path}")


def test_a_contact_keeps_the_coordinates_that_its_slot_held_before_the_device_was_opened(daemon, plug):
    screen = plug(Touchscreen)
    screen.press((900, 900))
    client = start_reading(daemon, "buttons: {corner: {region: {x: 80%, y: 80%, width: 20%, height: 20%}}}", screen)
    screen.press((900, 900))
    assert summary(client.verdicts(1)) == [("corner", "accepted")]


def test_a_reload_opens_and_closes_devices(daemon, plug):
    plug(Mouse)
    client = start_reading(daemon, CONFIG, plug(Keyboard))
    daemon.config.write_text("devices: {mouse: {name: Test mouse}}")
    client.ok("reload")
    wait_for(lambda: client.device_names() == {Mouse.name}, "the mouse to replace the keyboard")


def test_a_device_that_may_not_be_read_is_reported_with_the_remedy(daemon, folder, plug):
    plug(Keyboard)
    shutil.chown(folder, "nobody")
    # The checkout may lie in a home folder that others cannot enter.
    binary = shutil.copy(BINARY, folder)
    client = daemon.start(CONFIG, binary=binary, user="nobody", group="nogroup", extra_groups=[], cwd="/")
    daemon.wait_for_log("group")
    assert any("input" in line.replace("/dev/input", "") for line in daemon.log().splitlines() if "group" in line)
    assert client.device_names() == set()


def test_devices_gives_each_its_kind_and_a_stanza_that_passes_check(folder, plug):
    plugged = {"keyboard": plug(Keyboard), "mouse": plug(Mouse), "touchscreen": plug(Touchscreen)}
    listed = {device["path"]: device for device in json.loads(debounced("devices", "--json").stdout)}
    for kind, device in plugged.items():
        found = listed[device.path]
        assert (found["name"], found["kind"], found["id"]) == (device.name, kind, "1209:0001")
        debounced("check", "--config", write(folder / "stanza.yaml", f"devices:\n  {found['stanza']}\n"))
