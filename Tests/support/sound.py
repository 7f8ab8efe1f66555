"""A PulseAudio null sink, and what its monitor hears."""

import re
from contextlib import contextmanager

from support.examples import running
from support.wait import wait_for

RATE = 8000
# With no configuration of its own the server opens no sound card. The sink takes sound in short blocks.
PULSEAUDIO = [
    *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"),
    *("--load=module-null-sink sink_name=speaker norewinds=1", "--load=module-native-protocol-unix"),
]


class Microphone:
    def __init__(self, path):
        self._path = path

    def seconds(self):
        return self._path.stat().st_size / RATE

    def sound(self):
        """How many seconds were not silent."""
        return len(re.findall(rb"[^\x78-\x88]", self._path.read_bytes())) / RATE

    def listen(self, seconds):
        end = self.seconds() + seconds
        wait_for(lambda: self.seconds() >= end, f"{seconds} s from the monitor")


@contextmanager
def microphone(path, *as_user, env=None):
    options = "--device=speaker.monitor", "--format=u8", f"--rate={RATE}", "--channels=1", "--latency-msec=20"
    with path.open("wb") as file, running(*as_user, "parec", *options, stdout=file, env=env):
        heard = Microphone(path)
        heard.listen(0.1)
        yield heard
