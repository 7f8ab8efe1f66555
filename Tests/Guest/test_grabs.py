"""When the daemon grabs a device, and when it must not."""

from pathlib import Path

from evdev import ecodes as e

from support.desktop import clones_of, nodes, start_filtering
from support.processes import children, is_running
from support.uinput import Keyboard
from support.wait import wait_for

CONFIG = "devices: {it: {name: Test keyboard, access: filter}}\nbuttons: {b: {key: KEY_B, cooldown: 0}}\n"


def access(client):
    return [device["access"] for device in client.ok("status")["devices"]]


def assert_types(keyboard, reader):
    keyboard.press(e.KEY_B)
    wait_for(lambda: reader.values(e.EV_KEY, e.KEY_B) == [1, 0], f"a press on {reader.path}")


def test_the_grab_waits_for_a_held_key_to_come_up(daemon, plug, read):
    keyboard = plug(Keyboard)
    other = read(keyboard.path)
    keyboard.down(e.KEY_A)
    daemon.start(CONFIG)
    daemon.wait_for_log("waiting for KEY_A")
    assert "filtering" not in daemon.log()
    keyboard.up(e.KEY_A)
    daemon.wait_for_log("filtering")
    assert other.values(e.EV_KEY, e.KEY_A) == [1, 0]


def test_a_key_that_stays_down_is_released_for_other_readers_before_the_grab(daemon, plug, read):
    keyboard = plug(Keyboard)
    other = read(keyboard.path)
    keyboard.down(e.KEY_A)
    clone = read(start_filtering(daemon, keyboard))
    assert other.values(e.EV_KEY, e.KEY_A) == [1, 0]
    # As a driver does that reports every key each time.
    keyboard.down(e.KEY_A)
    keyboard.up(e.KEY_A)
    assert_types(keyboard, clone)
    assert clone.values(e.EV_KEY, e.KEY_A) == other.values(e.EV_KEY, e.KEY_B) == []


def test_the_grab_ends_while_a_stubborn_command_still_holds_up_the_exit(daemon, plug, read):
    keyboard = plug(Keyboard)
    client = daemon.start("""
        devices: {it: {name: Test keyboard, access: filter}}
        buttons: {a: {key: KEY_A, run: "trap '' TERM; echo deaf; sleep 1h"}}
        """)
    client.trigger("a")
    daemon.wait_for_log("deaf")
    (command,) = children(daemon.process.pid)
    daemon.process.terminate()
    wait_for(lambda: clones_of(keyboard.path) == [], "the clone to go")
    assert is_running(command)
    assert_types(keyboard, read(keyboard.path))


def test_a_device_that_another_program_has_grabbed_is_taken_once_it_lets_go(daemon, plug, read):
    keyboard = plug(Keyboard)
    with read(keyboard.path).grab_context():
        daemon.start(CONFIG)
        daemon.wait_for_log("another program has grabbed")
        assert clones_of(keyboard.path) == []
    daemon.wait_for_log("filtering")
    assert_types(keyboard, read(*clones_of(keyboard.path)))


def test_without_uinput_the_device_is_only_observed_until_a_clone_can_be_made(daemon, plug, read):
    keyboard = plug(Keyboard)
    hidden = Path("/dev/uinput").rename("/dev/uinput.hidden")
    try:
        client = daemon.start(CONFIG)
        client.ok("subscribe")
        daemon.wait_for_log(f"device it: reading {keyboard.path}")
        assert "cannot make a clone" in daemon.log()
        assert access(client) == ["observe"]
        assert_types(keyboard, read(keyboard.path))
        client.event("accepted", button="b")
    finally:
        hidden.rename("/dev/uinput")
    client.ok("reload")
    wait_for(lambda: access(client) == ["filter"], "the clone")


def test_an_exclusive_device_reaches_nobody_but_the_daemon(daemon, plug, read):
    keyboard = plug(Keyboard)
    other = read(keyboard.path)
    client = daemon.start(CONFIG.replace("filter", "exclusive"))
    client.ok("subscribe")
    daemon.wait_for_log(f"device it: holding {keyboard.path}")
    keyboard.press(e.KEY_B)
    client.event("accepted", button="b")
    assert (other.events(), clones_of(keyboard.path), access(client)) == ([], [], ["exclusive"])


def test_a_reload_keeps_the_clone_unless_it_changes_the_entry(daemon, plug, read):
    keyboard = plug(Keyboard)
    clone = read(start_filtering(daemon, keyboard))
    client = daemon.subscribe()
    keyboard.down(e.KEY_A)
    daemon.config.write_text(CONFIG)
    client.ok("reload")
    assert_types(keyboard, clone)
    client.event("accepted", button="b")
    assert clone.active_keys() == [e.KEY_A]
    keyboard.up(e.KEY_A)

    daemon.config.write_text(CONFIG.replace("filter", "observe"))
    client.ok("reload")
    daemon.wait_for_log(f"device it: reading {keyboard.path}")
    assert clones_of(keyboard.path) == []
    assert_types(keyboard, read(keyboard.path))


def test_a_clone_is_never_read_and_goes_with_its_source(daemon, plug):
    first = plug(Keyboard)
    start_filtering(daemon, first)
    # By the time it has taken a later device, the daemon has seen the first clone, which its entry matches too.
    second = plug(Keyboard)
    daemon.wait_for_log(f"filtering {second.path}")
    assert access(daemon.connect()) == ["filter"] * 2
    assert len(nodes("name", Keyboard.name)) == 4
    first.unplug()
    wait_for(lambda: not clones_of(first.path), "the clone to go")
