"""The `sleep` and `wake` requests and commands. What a sleeping screen withholds is covered in Tests/Scenarios."""

import pytest

from support import evemu
from support.program import summary, write

CONFIG = """
devices:
  screen: {kind: touchscreen, access: filter, wake: {grace: 0, run: "echo lighting $DEBOUNCED_DEVICE"}}
  keys: {kind: keyboard}
buttons:
  taps: {region: anywhere, cooldown: 0}
"""


@pytest.fixture
def client(daemon, folder):
    """A subscriber to a screen that is tapped ten times a second for a minute."""
    taps = evemu.touchscreen(*((100 * tap, 500, 500) for tap in range(600)))
    daemon.start(CONFIG, "--input", write(folder / "taps.evemu", taps))
    return daemon.subscribe()


@pytest.mark.parametrize("operands", [[], ["screen"]], ids=["every device", "one device"])
def test_after_sleep_one_tap_only_wakes_the_screen_and_runs_its_command(daemon, client, operands):
    daemon.cli("sleep", *operands)
    wake = client.event("wake", device="screen")
    assert summary([client.event(seq=wake["seq"] + 1)]) == [("taps", "asleep")]
    daemon.wait_for_log("lighting screen")
    while (verdict := client.verdicts(1)[0])["seq"] < wake["seq"]:
        pass
    assert verdict["event"] == "accepted"


def test_wake_undoes_sleep(daemon, folder):
    taps = write(folder / "taps.evemu", evemu.touchscreen((1500, 500, 500)))
    client = daemon.start(CONFIG, "--input", taps)
    client.ok("sleep", device="screen")
    daemon.cli("wake", "screen")
    assert daemon.subscribe_from_start().event("wake", "accepted", "rejected")["event"] == "accepted"


@pytest.mark.parametrize("op", ["sleep", "wake"])
def test_a_device_that_is_unknown_or_has_no_wake_is_not_found(daemon, client, op):
    for device in "nonsense", "keys":
        assert client.error(op, device=device) == "not-found"
        assert device in daemon.cli(op, device, status=1).stderr
    assert client.error(op, device=1) == "bad-request"
