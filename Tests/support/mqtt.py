"""A real broker on loopback, and the MQTT bridge."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

from support import evemu
from support.evemu import KEY_F13, event_line
from support.examples import free_port, running, wait_for_port
from support.program import ROOT, run, write
from support.stream import EV_KEY, EV_SYN
from support.wait import wait_for

BRIDGE = ROOT / "share/debounced-mqtt"
# Another Python may have another version of paho-mqtt.
PYTHON = os.environ.get("BRIDGE_PYTHON", sys.executable)
STATUS = "debounced/hall/status"


def click(folder, seconds):
    """A recording in which KEY_F13 is down for this long."""
    edges = (0.01, 1), (seconds, 0)
    frames = "".join(event_line(when, EV_KEY, KEY_F13, value) + event_line(when, EV_SYN, 0, 0) for when, value in edges)
    return write(folder / "click.evemu", evemu.keyboard() + frames + event_line(900, EV_SYN, 0, 0))


class Mosquitto:
    """The bridge gets `port`, with the test's settings. The test itself listens and publishes on an open one."""

    def __init__(self, folder):
        self.port = free_port()
        self._folder = folder
        self._heard = folder / "heard"

    @contextmanager
    def running(self, *settings):
        while (open_port := free_port()) == self.port:
            pass
        self._address = "-h", "127.0.0.1", "-p", open_port
        lines = ["per_listener_settings true", "set_tcp_nodelay true", f"listener {self.port} 127.0.0.1"]
        lines += [*(settings or ["allow_anonymous true"]), f"listener {open_port} 127.0.0.1", "allow_anonymous true"]
        config = write(self._folder / "mosquitto.conf", "\n".join(lines) + "\n")
        subscriber = "mosquitto_sub", *self._address, "-V", "5", "--retain-as-published", "-F", "%r %t %p", "-t", "#"
        with running("mosquitto", "-c", config) as self._process, self._heard.open("w") as file:
            wait_for_port(open_port)
            self.publish("listening", "yes", "--retain")
            with running(*subscriber, stdout=file):
                self.expect({"listening": "yes"})
                yield self

    @contextmanager
    def stalled(self):
        self._process.send_signal(signal.SIGSTOP)
        os.waitpid(self._process.pid, os.WUNTRACED)
        yield
        self._process.send_signal(signal.SIGCONT)

    def publish(self, topic, payload, *options):
        run("mosquitto_pub", *self._address, "-t", topic, "-m", payload, *options)

    def payloads(self, topic):
        return [payload for _, heard, payload in self._messages() if heard == topic]

    def presses(self, button="bell"):
        return self.payloads(f"debounced/hall/{button}/action")

    def expect_only_a_fresh_press(self, client):
        """Presses arrive in order, so an older one of the bell would come before this one of the door."""
        client.trigger("door")
        wait_for(lambda: self.presses("door"), "the fresh press")
        assert not self.presses("bell")

    def retained(self):
        newest = {topic: payload for is_retained, topic, payload in self._messages() if is_retained == "1"}
        return {topic: payload for topic, payload in newest.items() if payload}

    def entities(self):
        """Each announcement, by its component and name."""
        found = ((topic, json.loads(text)) for topic, text in self.retained().items() if topic.endswith("/config"))
        return {(topic.split("/")[1], entity["name"]): entity for topic, entity in found if "name" in entity}

    def expect(self, wanted):
        """Waits until the broker retains these payloads. None means nothing."""
        wait_for(lambda: all(self.retained().get(topic) == wanted[topic] for topic in wanted), wanted)

    def _messages(self):
        return [line.split(" ", 2) for line in self._heard.read_text().split("\n")[:-1]]


class Bridge:
    def __init__(self, daemon, broker):
        self._arguments = "--socket", daemon.socket, "--host", "127.0.0.1", "--port", broker.port, "--name", "hall"
        self._broker = broker
        self._log = daemon.config.with_name("bridge.log")

    @contextmanager
    def running(self, *options):
        command = PYTHON, BRIDGE, *self._arguments, *options
        with self._log.open("w") as log, running(*command, stderr=log, stdout=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                # pytest shows this when the test has failed.
                print(self.log())
        assert "Traceback" not in self.log()

    @contextmanager
    def online(self, *options):
        with self.running(*options) as process:
            self._broker.expect({STATUS: "online"})
            yield process
        self._broker.expect({STATUS: "offline"})

    def log(self):
        return self._log.read_text()

    def wait_for_log(self, text):
        wait_for(lambda: text in self.log(), f"{text!r} in the bridge's log")
