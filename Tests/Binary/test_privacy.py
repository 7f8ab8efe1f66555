"""Typed text and tap positions leave the daemon only through the socket, and only with `reveal`."""

import json
import re

from support import evemu
from support.program import summary, write
from support.stored import stored_events
from support.wait import wait_for

KEY_Q, KEY_Z = 16, 44
# A key's name, or a position as a fraction, a percentage or the screen's own pair of numbers.
SECRET = re.compile(r"KEY_[QZ]|\b0\.(123|877)|\b(12\.3|87\.7)|\b123\D{1,4}877\b")
CONFIG = """
buttons:
  keys: {key: any, reveal: REVEAL}
  taps: {region: anywhere, reveal: REVEAL, run: env, on_reject: env}
  last: {key: KEY_F13}
"""


def play(daemon, folder, reveal):
    """Types Q with a bounce and then Z, and taps twice. Returns the events that a subscriber got."""
    keys = evemu.keyboard((300, KEY_Q), (350, KEY_Q), (450, KEY_Z), (800, evemu.KEY_F13))
    taps = evemu.touchscreen((550, 123, 877), (700, 123, 877))
    inputs = "--input", write(folder / "keys.evemu", keys), "--input", write(folder / "taps.evemu", taps)
    daemon.start(CONFIG.replace("REVEAL", reveal), *inputs)
    events = events_so_far(daemon)
    daemon.wait_for_log("DEBOUNCED_BUTTON=taps")
    daemon.wait_for_log("DEBOUNCED_REASON=")
    return events


def events_so_far(daemon):
    client = daemon.subscribe_from_start()
    events = [client.event()]
    while events[-1].get("button") != "last":
        events.append(client.event())
    return events


def verdicts(events, button):
    return [event for event in events if event.get("button") == button and event["event"] in ("accepted", "rejected")]


def assert_gives_nothing_away(message):
    text = json.dumps(message)
    assert not re.search(r'"(key|x|y)":|KEY_[QZ]', text), text


def test_without_reveal_no_key_or_position_reaches_the_socket_or_the_log(daemon, folder):
    live = play(daemon, folder, "false")
    resent = events_so_far(daemon)
    assert resent[0]["resent"] is True
    for events in live, resent:
        assert len(verdicts(events, "taps")) == 2
        assert_gives_nothing_away(events)
    assert_gives_nothing_away(daemon.connect().ok("status"))
    assert not SECRET.search(daemon.log())


def test_without_reveal_any_key_publishes_only_rejections_and_counts_and_leaves_no_gap_in_seq(daemon, folder):
    events = play(daemon, folder, "false")
    assert summary(event for event in events if event.get("button") == "keys") == [("keys", "chatter")]
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    assert daemon.connect().button("keys")["counts"]["accepted"] == 2


def test_with_reveal_they_reach_the_socket_and_still_not_the_log(daemon, folder):
    events = play(daemon, folder, "true")
    assert [event["key"] for event in verdicts(events, "keys")] == ["KEY_Q", "KEY_Q", "KEY_Z"]
    assert [(event["x"], event["y"]) for event in verdicts(events, "taps")] == [(0.123, 0.877)] * 2
    assert_gives_nothing_away(verdicts(events, "last"))
    assert not SECRET.search(daemon.log())


def test_the_history_keeps_no_rhythm_of_a_pin_pad(daemon, folder):
    taps = write(folder / "pin.evemu", evemu.touchscreen((100, 100, 100), (283, 300, 100), (704, 900, 100)))
    daemon.start(
        """
        buttons:
          pad: {region: {x: 0%, y: 0%, width: 50%, height: 100%}, cooldown: 0}
          pay: {region: {x: 50%, y: 0%, width: 50%, height: 100%}}
        """,
        "--input",
        taps,
    )
    pay = daemon.subscribe_from_start().event("accepted", button="pay")
    daemon.stop()
    *digits, stored_pay = stored_events(daemon.state, "accepted")
    assert [(one["t_ms"] % 1000, one["time"][-5:], one.get("gap_ms")) for one in digits] == [(0, ".000Z", None)] * 2
    assert stored_pay["t_ms"] == pay["t_ms"]


def test_the_hash_of_a_code_goes_when_its_timer_does(daemon, folder):
    digest = 0xCBF29CE484222325
    for byte in b"qz":
        digest = (digest ^ byte) * 0x100000001B3 % 2**64

    def is_stored():
        return any(b"%d" % digest in path.read_bytes() for path in daemon.state.glob("state.db*"))

    scan = write(folder / "scan.evemu", evemu.keyboard((200, KEY_Q), (250, KEY_Z), (300, 28)))
    daemon.start("devices: {reader: {scanner: true}}\nbuttons: {card: {code: any, quiet: 2100ms}}", "--input", scan)
    wait_for(is_stored, "the timer")
    wait_for(lambda: not is_stored(), "the hash to go")
