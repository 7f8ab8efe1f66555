"""examples/mqtt against a real broker on loopback."""

import subprocess

from support.examples import EXAMPLES, broker, environment, example, free_port, needs, running, verify_unit
from support.program import buttons, write
from support.wait import PATIENCE, wait_for

pytestmark = needs("mosquitto", "mosquitto_pub", "mosquitto_sub", "jq")
BRIDGE = EXAMPLES / "mqtt/debounced-mqtt"


def bridge(daemon, port, **popen):
    return running(BRIDGE, "-h", "127.0.0.1", "-p", port, env=environment(daemon), **popen)


def probe(client, condition):
    """Neither end says when it has subscribed, so this presses until something comes through."""
    wait_for(lambda: client.trigger("probe") and condition(), "a press to cross the bridge")


def test_acceptances_arrive_with_their_action_as_the_event_type(daemon, folder):
    odd = 'tür #1/+ "$(x)" \\'
    client = daemon.start(buttons(probe={}, bell={"actions": {"ring": {"once": True}}}, **{odd: {}}))
    port = free_port()
    with broker(folder, port) as messages, bridge(daemon, port):
        probe(client, messages)
        assert [client.trigger(button) for button in ("bell", "bell", odd)] == ["accepted", "once", "accepted"]
        wait_for(lambda: messages()[-1][1]["button"] == odd, "the last press")
        bell, (topic, payload) = (message for message in messages() if message[1]["button"] != "probe")
    assert bell == ("debounced/bell/event", {"event_type": "ring", "button": "bell", "count": 1})
    assert topic.startswith("debounced/t%C3%BCr%20%231%2F%2B%20")
    assert payload["event_type"] == "press"


def test_the_bridge_outlasts_the_broker_and_ends_with_the_daemon(daemon, folder):
    client, port, log = daemon.start(buttons(probe={})), free_port(), folder / "bridge.log"
    with log.open("w") as file, bridge(daemon, port, stdout=file, stderr=subprocess.STDOUT) as process:
        probe(client, lambda: "was not published" in log.read_text())
        with broker(folder, port) as messages:
            probe(client, messages)
        daemon.stop()
        process.wait(PATIENCE)


@needs("systemd-analyze")
def test_the_unit_is_valid(folder):
    unit = example("mqtt/debounced-mqtt.service").replace("/usr/local/bin/debounced-mqtt", str(BRIDGE))
    verify_unit(write(folder / "debounced-mqtt.service", unit))
