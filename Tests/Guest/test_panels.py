"""Gestures and inputs other than a plain press of a key, through a real kernel."""

import signal

import pytest
from evdev import ecodes as e

from support.desktop import start_filtering
from support.processes import process_status
from support.program import summary
from support.uinput import Keyboard, Panel
from support.wait import wait_for

PANEL = "devices: {it: {name: Test panel}}\nbuttons: "
BUTTONS = """{
  left: {key: ABS_HAT0X-}, right: {key: ABS_HAT0X+},
  louder: {key: REL_WHEEL+}, softer: {key: REL_WHEEL-, consume: true},
  jack: {key: SW_HEADPHONE_INSERT},
  chord: {key: KEY_A+KEY_B, consume: true}}"""


def start_reading(daemon, config, devices=1):
    client = daemon.start(config)
    client.ok("subscribe")
    wait_for(lambda: len(client.ok("status")["devices"]) == devices, "the devices to be opened")
    return client


def assert_every_input_works(panel, client):
    for value in -1, 1, 0:
        panel.frame((e.EV_ABS, e.ABS_HAT0X, value))
    for steps in 2, -1:
        panel.frame((e.EV_REL, e.REL_WHEEL, steps))
    for value in 1, 0:
        panel.frame((e.EV_SW, e.SW_HEADPHONE_INSERT, value))
    panel.down(e.KEY_A)
    panel.press(e.KEY_B)
    panel.up(e.KEY_A)
    expected = "left", "right", "louder", "louder", "softer", "jack", "chord"
    assert summary(client.verdicts(len(expected))) == [(button, "accepted") for button in expected]


def test_a_hat_a_wheel_a_switch_and_a_chord_are_buttons(daemon, plug):
    panel = plug(Panel)
    assert_every_input_works(panel, start_reading(daemon, PANEL + BUTTONS.replace(", consume: true", "")))


def test_they_are_on_a_filtered_device_too_and_its_clone_lacks_only_what_is_consumed(daemon, plug, read):
    panel = plug(Panel)
    clone = read(start_filtering(daemon, panel, BUTTONS))
    assert_every_input_works(panel, daemon.subscribe())
    wait_for(lambda: clone.values(e.EV_KEY, e.KEY_A) == [1, 0], "the chord's first key from the clone")
    assert clone.values(e.EV_KEY, e.KEY_B) == []
    assert clone.values(e.EV_ABS, e.ABS_HAT0X) == [-1, 1, 0]
    assert sum(clone.values(e.EV_REL, e.REL_WHEEL)) == 2
    assert clone.values(e.EV_SW, e.SW_HEADPHONE_INSERT) == [1, 0]


def test_inputs_that_a_reload_adds_get_through_the_kernels_mask(daemon, plug):
    panel = plug(Panel)
    client = start_reading(daemon, PANEL + "{z: {key: KEY_Z}}")
    daemon.config.write_text(PANEL + BUTTONS.replace(", consume: true", ""))
    client.ok("reload")
    assert_every_input_works(panel, client)


@pytest.mark.parametrize("chatter", ["30ms", "0"])
def test_unplugging_with_a_key_held_fires_release_and_no_tap(daemon, plug, chatter):
    panel = plug(Panel)
    actions = "{start: {gesture: press}, stop: {gesture: release}, tap: {gesture: tap}}"
    client = start_reading(daemon, PANEL + f"{{a: {{key: KEY_A, chatter: {chatter}, actions: {actions}}}}}")
    panel.down()
    client.event("accepted", action="start")
    panel.unplug()
    client.event("device", present=False)
    release = client.event("accepted", "rejected")
    assert (release["action"], release.get("interrupted")) == ("stop", True)

    # A tap, had there been one, would come before the next press.
    panel = plug(Panel)
    wait_for(client.device_names, "the panel to be opened again")
    panel.down()
    assert client.event("accepted", "rejected")["action"] == "start"


@pytest.mark.parametrize("setting", ["phys", "path"])
def test_of_identical_buzzers_the_one_pressed_first_wins_whichever_is_read_first(daemon, plug, setting):
    buzzers = {"red": plug(Keyboard, phys="usb-1/input0"), "blue": plug(Keyboard, phys="usb-2/input0")}
    client = start_reading(
        daemon,
        f"""
        devices:
          red: {{{setting}: {getattr(buzzers["red"], setting)}}}
          blue: {{{setting}: {getattr(buzzers["blue"], setting)}}}
        buttons:
          red: {{device: red, key: KEY_A, group: quiz, once: true}}
          blue: {{device: blue, key: KEY_A, group: quiz, once: true}}
        """,
        devices=2,
    )
    for first, second in ("blue", "red"), ("red", "blue"):
        daemon.process.send_signal(signal.SIGSTOP)
        wait_for(lambda: process_status(daemon.process.pid)["State"].startswith("T"), "the daemon to stop")
        buzzers[first].press()
        buzzers[second].press()
        daemon.process.send_signal(signal.SIGCONT)
        assert summary(client.verdicts(2)) == [(first, "accepted"), (second, "sibling")]
        client.ok("reset", group="quiz")
