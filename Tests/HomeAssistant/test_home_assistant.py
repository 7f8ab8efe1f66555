"""The bridge as the real Home Assistant sees it."""

import json
import os
import subprocess
from pathlib import Path

from support.examples import running
from support.mqtt import Bridge, Mosquitto, click
from support.program import write
from support.wait import SLOW, wait_for

CONFIG = """
devices: {board: {stuck: {after: 100ms}}}
buttons:
  bell: {key: KEY_F14, actions: {ring: {once: true}, long: {gesture: hold, once: true}}}
  lamp: {key: KEY_F15, gesture: change}
  jammed: {key: KEY_F13}
"""
DOOR = '  "Tür #1/+": {key: KEY_F16}\n'


def test_entities_appear_work_and_disappear(daemon, folder):
    def states():
        return json.loads(saved.read_text())

    def expect(wanted):
        wait_for(lambda: all(states().get(name, {}).get("state") == wanted[name] for name in wanted), wanted)

    def call(line):
        print(line, file=home.stdin, flush=True)

    client = daemon.start(CONFIG + DOOR, "--input", click(folder, 600))
    saved, log, broker = write(folder / "states.json", "{}"), folder / "home.log", Mosquitto(folder)
    bridge, fired = Bridge(daemon, broker), folder / "fired"
    driver = os.environ["HOME_ASSISTANT_PYTHON"], Path(__file__).with_name("driver.py"), folder, broker.port
    with (
        broker.running(),
        log.open("w") as file,
        running(*driver, stdin=subprocess.PIPE, stderr=file, text=True) as home,
    ):
        try:
            wait_for(lambda: broker.payloads("homeassistant/status") or home.poll(), "Home Assistant", SLOW)
            with bridge.online("--control"):
                expect(
                    {
                        "event.hall_bell": "unknown",
                        "sensor.hall_bell_ready": "ready",
                        "switch.hall_bell_enabled": "on",
                        "binary_sensor.hall_bell_stuck": "off",
                        "binary_sensor.hall_jammed_stuck": "on",
                        "binary_sensor.hall_lamp": "off",
                        "sensor.hall_tur_1_ready": "ready",
                    }
                )
                assert len(states()) == 16

                call("watch")
                wait_for(fired.exists, "the triggers")
                client.trigger("bell", action="long")
                wait_for(lambda: states()["event.hall_bell"]["event_type"] == "long", "the event")
                assert states()["event.hall_bell"]["count"] == 1

                call("switch turn_off switch.hall_tur_1_enabled")
                expect({"switch.hall_tur_1_enabled": "off", "sensor.hall_tur_1_ready": "disabled"})
                assert client.trigger("Tür #1/+") == "disabled"
                call("switch turn_on switch.hall_tur_1_enabled")
                expect({"switch.hall_tur_1_enabled": "on", "sensor.hall_tur_1_ready": "ready"})

                write(daemon.config, CONFIG)
                client.ok("reload")
                wait_for(lambda: len(states()) == 12, "the button to disappear")
                assert not [name for name in states() if "tur" in name]
            expect(dict.fromkeys(states(), "unavailable"))

            with bridge.online():
                expect({"sensor.hall_bell_ready": "ready"})
                client.trigger("bell", action="ring")
                wait_for(lambda: "ring" in fired.read_text(), "the trigger")
            assert fired.read_text().splitlines() == ["bell long", "bell ring"]
        finally:
            print(log.read_text(), states())
    assert "homeassistant.components.mqtt" not in log.read_text()
