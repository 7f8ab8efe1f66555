"""A real panel's recording, played through the kernel, gets the verdicts that `replay` gives."""

import subprocess

import pytest
from evdev import InputDevice

from support.evemu import event_line
from support.program import RECORDINGS, needs_recordings, replay, run, summary, write
from support.wait import wait_for

pytestmark = needs_recordings

RECORDING = RECORDINGS / "mtb-atmel-maxtouch-fast-taps.evemu"
NAME = "Atmel maXTouch Touchscreen"
TAPS = 9
# The taps land on both sides of this edge.
REGIONS = """
buttons:
  left: {region: {x: 0%, y: 0%, width: 44.5%, height: 100%}}
  right: {region: {x: 44.5%, y: 0%, width: 55.5%, height: 100%}}
"""


@pytest.fixture
def node():
    with subprocess.Popen(["evemu-device", RECORDING], stdout=subprocess.PIPE, text=True) as panel:
        yield panel.stdout.readline().split()[-1]
        panel.terminate()


def live_verdicts(daemon, config, node):
    client = daemon.start(config)
    client.ok("subscribe")
    wait_for(lambda: NAME in client.device_names(), "the panel to be opened")
    run("sh", "-c", 'evemu-play "$0" <"$1"', node, RECORDING)
    return summary(client.verdicts(TAPS))


def test_live_verdicts_equal_a_replay_of_the_recording(daemon, folder, node):
    # Emulation shifts events by tens of milliseconds, so no guard here is that short.
    config = "defaults: {chatter: 0, cooldown: 1h}" + REGIONS
    live = live_verdicts(daemon, config, node)
    assert live == summary(replay(folder, config, RECORDING))
    assert set(live) == {(button, verdict) for button in ("left", "right") for verdict in ("accepted", "cooldown")}


def test_live_verdicts_under_the_default_timers_equal_a_replay_of_what_the_kernel_delivered(daemon, folder, node):
    witness = InputDevice(node)
    live = live_verdicts(daemon, REGIONS, node)
    lines = [line for line in RECORDING.read_text().splitlines(keepends=True) if not line.startswith("E:")]
    while event := witness.read_one():
        lines.append(event_line(event.timestamp(), event.type, event.code, event.value))
    assert live == summary(replay(folder, REGIONS, write(folder / "delivered.evemu", "".join(lines))))
