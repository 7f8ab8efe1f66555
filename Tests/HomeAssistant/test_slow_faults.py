"""The cases of the MQTT bridges that wait for seconds."""

import json
import signal
import time

from support.mqtt import STATUS, Bridge, Mosquitto, click
from support.program import buttons, write
from support.wait import SLOW, wait_for


def test_a_broker_that_stays_silent_is_left_and_joined_again(daemon, folder):
    client = daemon.start(buttons(bell={}, door={}))
    with Mosquitto(folder).running() as broker, (bridge := Bridge(daemon, broker)).online():
        with broker.stalled():
            client.trigger("bell")
            wait_for(lambda: "no connection to the broker" in bridge.log(), "the keepalive", SLOW)
        wait_for(lambda: broker.payloads(STATUS).count("online") == 2, "the return")
        broker.expect_only_a_fresh_press(client)


def test_a_bridge_that_was_stalled_sends_no_late_press(daemon, folder):
    client = daemon.start(buttons(bell={}, door={}))
    with Mosquitto(folder).running() as broker, Bridge(daemon, broker).online() as process:
        process.send_signal(signal.SIGSTOP)
        client.trigger("bell")
        time.sleep(2.5)
        process.send_signal(signal.SIGCONT)
        broker.expect_only_a_fresh_press(client)


def test_a_switch_and_a_stuck_key_are_followed_when_the_key_comes_up(daemon, folder):
    stuck = "devices: {board: {stuck: {after: 100ms}}}\nbuttons: {bell: {key: KEY_F13}}"
    with Mosquitto(folder).running() as broker:
        for config, leaf in (stuck, "stuck"), (buttons(bell={"gesture": "change"}), "state/change"):
            daemon.start(config, "--input", click(folder, 3))
            with Bridge(daemon, broker).online():
                broker.expect({f"debounced/hall/bell/{leaf}": "on"})
                broker.expect({f"debounced/hall/bell/{leaf}": "off"})
            assert daemon.stop() == 0


def test_one_reason_gives_way_to_another(daemon, folder):
    client = daemon.start(buttons(bell={"once": True}))
    with Mosquitto(folder).running() as broker, Bridge(daemon, broker).online():
        client.trigger("bell")
        broker.expect({"debounced/hall/bell/ready": "once"})
        client.ok("lock", button="bell")
        broker.expect({"debounced/hall/bell/ready": "locked"})


def test_hundreds_of_buttons_come_and_go(daemon, folder):
    def config(count):
        region = {"x": "0%", "y": "0%", "width": "1%", "height": "1%"}
        return json.dumps({"buttons": {f"b{index}": {"region": region} for index in range(count)}})

    client = daemon.start(config(500))
    with Mosquitto(folder).running() as broker:
        with Bridge(daemon, broker).online("--control"):
            assert len(broker.entities()) == 4 * 500
        write(daemon.config, config(1))
        client.ok("reload")
        with Bridge(daemon, broker).online("--control"):
            wait_for(lambda: len(broker.entities()) == 4, "the removal")
