"""Scanners, switches and a confirmation's LED on a real kernel."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from evdev import ecodes as e

from support.program import summary
from support.scanner import App, Scanner, filter_scanner, strokes_in
from support.scans import typed
from support.uinput import FullKeyboard, Panel
from support.wait import wait_for

# An emulated CPU stalls for longer than the kernel's buffer lasts at full speed. The soak tests that speed.
UNHURRIED = 0.02


def test_the_app_gets_each_accepted_code_whole_and_nothing_of_the_others(daemon, folder, plug, read):
    scanner = plug(Scanner)
    buttons = "{book: {code: '9*', cooldown: 1h}, staff: {code: 'S*', consume: true}, off: {code: 'x*', enabled: no}}"
    source, clone = read(scanner.path), filter_scanner(daemon, scanner, buttons, gap="1s")
    client = daemon.subscribe()
    # It is more than the kernel keeps for a reader.
    long = "9" + "Ab00" * 10 + "\n"
    scans = [(long, "accepted"), (long, "cooldown"), ("Sk\n", "accepted"), ("xk\n", "disabled"), ("9k", "partial")]
    with closing(App(clone, folder)) as app:
        for text, verdict in scans:
            scanner.type(typed(text), UNHURRIED)
            assert summary(client.verdicts(1))[0][1] == verdict
        # A sooner scan would be the tail of the last.
        time.sleep(0.5)
        scanner.type(typed("nobodys\n97\n"), UNHURRIED)
        expected = typed(long + "nobodys\n97\n")
        events = app.events(len(expected))
    assert strokes_in(events) == expected
    assert (e.EV_MSC, e.MSC_SCAN, 0x70000 + e.KEY_K) not in events
    assert source.events() == []


def test_a_grab_in_mid_scan_makes_no_code_of_the_tail_and_leaves_no_key_down(daemon, plug):
    scanner, code = plug(Scanner), "1234567890" * 6
    held = """
        devices: {it: {name: Test scanner, access: exclusive, scanner: {gap: 1s}}}
        buttons: {item: {code: any, reveal: true}}
        """
    client = daemon.start("devices: {}")
    client.ok("subscribe")
    for attempt in range(6):
        with ThreadPoolExecutor() as pool:
            pool.submit(scanner.type, typed(code + "\n"), UNHURRIED)
            time.sleep(0.1 + attempt * 0.013)
            daemon.config.write_text(held)
            client.ok("reload")
        wait_for(client.device_names, "the grab")
        time.sleep(0.4)
        scanner.type(typed(code + "\n"), UNHURRIED)
        assert client.event("accepted")["code"] == code
        daemon.config.write_text("devices: {}")
        client.ok("reload")


def test_a_switch_fires_with_its_state_when_its_device_is_opened(daemon, plug):
    config = "{devices: {it: {name: Test panel}}, buttons: {jack: {key: SW_HEADPHONE_INSERT, gesture: change}}}"
    panel = plug(Panel)
    panel.frame((e.EV_SW, e.SW_HEADPHONE_INSERT, 1))
    daemon.start(config)
    client = daemon.subscribe_from_start()
    assert client.event("accepted")["state"] == "on"
    for value, state in (0, "off"), (1, "on"):
        panel.frame((e.EV_SW, e.SW_HEADPHONE_INSERT, value))
        assert client.event("accepted")["state"] == state
    panel.unplug()
    client.event("device", present=False)
    assert client.button("jack")["counts"]["accepted"] == 3
    plug(Panel)
    assert client.event("accepted")["state"] == "off"


def test_an_led_is_lit_from_the_first_press_until_the_one_that_confirms(daemon, plug, read):
    keyboard = plug(FullKeyboard)
    leds = read(keyboard.path).leds
    client = daemon.start("""
        devices: {it: {name: Test keyboard}}
        buttons: {wipe: {key: KEY_A, confirm: {after: 0, within: 1h}, led: {name: LED_CAPSL, when: armed}}}
        """)
    wait_for(client.device_names, "the keyboard")
    assert leds() == []
    keyboard.press()
    wait_for(lambda: leds() == [e.LED_CAPSL], "the LED to light")
    keyboard.press()
    wait_for(lambda: leds() == [], "the LED to go out")
    assert client.button("wipe")["counts"]["accepted"] == 1
