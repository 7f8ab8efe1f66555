"""What `learn`, `tune`, `why` and the tables make of scanners, switches, wheels and coin acceptors."""

import json
import re

import pytest

from support.evemu import event_line
from support.program import buttons, debounced, replay, summary, write
from support.wait import wait_for

KEY, REL, SW = 1, 2, 5
ENTER, CTRL, A, S, D, F, SHIFT, F13 = 28, 29, 30, 31, 32, 33, 42, 183
REL_X, REL_Y, REL_DIAL = 0, 1, 7
CODE = "4711093"


def record(folder, events, has=()):
    """A device that has, and reports, these (millisecond, type, code, value)."""
    codes = {(kind, code) for _, kind, code, _ in events} | set(has)
    codes |= {(0, kind) for kind, _ in codes} | {(0, 0)}
    text = "# EVEMU 1.3\nN: Test panel\nI: 0003 1209 0001 0001\nP: 00 00 00 00 00 00 00 00\n"
    for kind in sorted({kind for kind, _ in codes}):
        bits = sum(1 << code for own, code in codes if own == kind).to_bytes(32 if kind == KEY else 8, "little")
        text += "".join(f"B: {kind:02x} {bits[at : at + 8].hex(' ')}\n" for at in range(0, len(bits), 8))
    text += event_line(0, 0, 0, 0)
    for ms, *event in sorted(events, key=lambda event: event[0]):
        text += event_line(ms / 1000, *event) + event_line(ms / 1000, 0, 0, 0)
    return write(folder / "panel.evemu", text + event_line(max(event[0] for event in events) / 1000 + 1, 0, 0, 0))


def held(code, start, length):
    return [(start, KEY, code, 1), (start + length, KEY, code, 0)]


def typed(codes, start=100, pace=4, length=2):
    return [event for index, code in enumerate(codes) for event in held(code, start + index * pace, length)]


def digits(text):
    return [int(digit) + 1 if digit != "0" else 11 for digit in text]


def learn(folder, recording, *name, config="devices: {}"):
    """The stanza, once `check` has taken it, and all that was said."""
    result = debounced("learn", *name, "--input", recording, "--config", write(folder / "old.yaml", config))
    debounced("check", "--config", write(folder / "new.yaml", result.stdout))
    return result.stdout, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("events", "setting", "code"),
    [
        (typed([*digits(CODE), ENTER]), "scanner: true", CODE),
        (typed(digits(CODE)), "scanner: {until: gap}", CODE),
        (typed([*digits("11"), ENTER]), "scanner: true", "11"),
        (typed([*digits(CODE * 6), ENTER], pace=50, length=25), "scanner: true", CODE * 6),
        (typed([*digits(CODE + "2"), ENTER], pace=8, length=7), "scanner: true", CODE + "2"),
        (held(SHIFT, 99, 4) + typed([A, S, D, ENTER]), "scanner: true", "Asd"),
    ],
)
def test_learn_knows_a_scanner_and_keeps_its_code_secret(folder, events, setting, code):
    recording = record(folder, events)
    stanza, said = learn(folder, recording)
    assert setting in stanza and code not in said and "KEY_" not in said
    assert [(event["event"], event["code"]) for event in replay(folder, stanza, recording)] == [("accepted", code)]


def test_a_scanner_does_not_take_over_the_entry_of_all_keyboards(folder):
    recording = record(folder, typed([*digits(CODE), ENTER]))
    stanza, _ = learn(folder, recording, config="devices: {keys: {kind: keyboard}}")
    assert "Put this one before it" in stanza and "device: scanner" in stanza


@pytest.mark.parametrize(
    "events",
    [
        [(100, SW, 0, 1), (600, SW, 0, 0)],
        held(F13, 100, 4000),
        held(F13, 100, 1) + held(F13, 103, 1) + held(F13, 106, 4000),
    ],
)
def test_learn_knows_a_switch(folder, events):
    recording = record(folder, events)
    stanza, _ = learn(folder, recording)
    accepted = [event for event in replay(folder, stanza, recording) if event["event"] == "accepted"]
    assert [event["state"] for event in accepted][-2:] == ["on", "off"]


@pytest.mark.parametrize("axis", [REL_DIAL, REL_X])
@pytest.mark.parametrize(("back", "verdict"), [(400, "accepted"), (210, "reversed")])
def test_learn_gives_both_ways_of_a_wheel(folder, axis, back, verdict):
    recording = record(folder, [(100, REL, axis, 1), (200, REL, axis, 1), (back, REL, axis, -1)])
    stanza, _ = learn(folder, recording, "volume")
    assert summary(replay(folder, stanza, recording)) == [("volume-plus", "accepted")] * 2 + [("volume-minus", verdict)]


@pytest.mark.parametrize(
    ("events", "keys"),
    [
        (held(A, 100, 80), "KEY_A"),
        (held(A, 100, 2500), "KEY_A"),
        (typed([A] * 5) + held(S, 220, 80), "KEY_A"),
        (typed([A, S, D, F], pace=110, length=60), "KEY_A"),
        (held(CTRL, 100, 5000) + held(A, 400, 4000), "KEY_LEFTCTRL+KEY_A"),
        (typed([A, S, D, F], pace=5, length=100), "KEY_A+KEY_S+KEY_D+KEY_F"),
        ([(50, REL, REL_X, 3), (60, REL, REL_Y, 3), *held(A, 100, 80)], "KEY_A"),
    ],
)
def test_a_hand_is_neither_a_scanner_nor_a_switch(folder, events, keys):
    stanza, _ = learn(folder, record(folder, events))
    assert stanza.endswith(f"    key: {keys}\n")


def coins(pulses, length=20, gap=20, jitter=0, bounces=False):
    starts = [1000 * coin + 100 + (length + gap) * n + jitter * (n % 2) for coin in range(4) for n in range(pulses)]
    if bounces:
        return [event for start in starts for event in held(F13, start, 1) + held(F13, start + 3, length - 3)]
    return [event for start in starts for event in held(F13, start, length)]


@pytest.mark.parametrize(
    "shape", [{"pulses": 2}, {}, {"jitter": 4}, {"length": 50, "gap": 30}, {"gap": 10}, {"bounces": True}], ids=str
)
def test_what_tune_suggests_for_a_coin_acceptor_counts_every_pulse(folder, shape):
    shape = {"pulses": 5} | shape
    recording = record(folder, coins(**shape))
    (found,) = json.loads(debounced("tune", "--json", recording).stdout)
    assert found["bounces"] == (20 if "bounces" in shape else 0)
    config = buttons(coin={"chatter": f"{found['chatter_ms']}ms", "cooldown": f"{found['cooldown_ms']}ms"})
    assert summary(replay(folder, config, recording)).count(("coin", "accepted")) == 4 * shape["pulses"]
    assert "regular pulses" in debounced("tune", recording).stdout


def test_even_bounces_after_a_fingers_press_are_no_pulses(folder):
    presses = [held(F13, at, 90) + typed([F13] * 3, at + 106, pace=32, length=16) for at in (100, 2000, 4000)]
    recording = record(folder, [event for press in presses for event in press])
    (found,) = json.loads(debounced("tune", "--json", recording).stdout)
    assert (found["bounces"], found["chatter_ms"]) == (9, 25)


@pytest.mark.parametrize("chatter", ["30ms", "5ms"])
def test_the_history_of_a_coin_acceptor_gives_a_short_chatter_too(daemon, folder, chatter):
    recording = record(folder, coins(5)[:10] + [(ms - 600, *rest) for ms, *rest in coins(5)[10:20]])
    daemon.start(buttons(coin={"chatter": chatter}), "--input", recording)
    client = daemon.connect()
    wait_for(lambda: verdict_count(client) == 10, "ten verdicts")
    daemon.stop()
    (found,) = json.loads(debounced("tune", "--history", "--json", "--state-dir", daemon.state).stdout)
    assert (found["bounces"], found["chatter_ms"], found["cooldown_ms"]) == (0, 10, 0)


def verdict_count(client):
    counts = client.ok("status")["buttons"][0]["counts"]
    return counts["accepted"] + sum(counts["rejected"].values())


def test_tune_leaves_out_a_scanners_keys(folder):
    result = debounced("tune", record(folder, typed([*digits("1001234"), ENTER])))
    assert "KEY_" not in result.stdout and "is a scanner" in result.stderr


def test_tables_and_why_show_codes_states_and_arming(daemon, folder):
    config = """
    history: {reveal: true}
    devices: {panel: {name: Test panel, scanner: true}}
    buttons:
      open: {code: "47*", reveal: true}
      secret: {code: any}
      lid: {key: SW_LID, gesture: change}
      wipe: {key: BTN_0, confirm: true}
    """
    events = [(5, SW, 0, 1), *typed([*digits(CODE), ENTER], 10), *typed([*digits("90210"), ENTER], 60)]
    client = daemon.start(config, "--input", record(folder, events))
    wait_for(lambda: "accepted" in daemon.cli("why", "secret").stdout, "the second code")
    assert "It is not armed" in daemon.cli("why", "wipe").stdout
    client.ok("trigger", button="wipe")
    said = daemon.cli("why", "wipe").stdout
    assert "It is armed" in said and "within: 5s} is set at" in said and "unconfirmed: It was a first gesture" in said
    assert "follows a switch, and last fired on" in daemon.cli("why", "lid").stdout
    status = daemon.cli("status").stdout
    assert "ready, armed" in status and "switched on" in status
    metrics = daemon.cli("status", "--prometheus").stdout
    assert 'reason="partial"} ' in metrics and 'reason="unconfirmed"} ' in metrics
    assert 'button="lid",reason="partial"' not in metrics
    daemon.stop()
    table = debounced("history", "--state-dir", daemon.state).stdout
    assert f'(code "{CODE}")' in table and "90210" not in table and "accepted  on" in table


WORDS = {
    "Return": 28, "escape": 1, "Page Up": 104, "PgDn": 109, "Del": 111, "Ins": 110, "PrtSc": 99, "Caps Lock": 58,
    "Up Arrow": 103, "Spacebar": 57, "-": 12, "\\": 43, "[": 26, "Alt Gr": 100, "Left Shift": 42, "Numpad 7": 71,
    "Keypad *": 55, "Print": 210, "Menu": 139,
}  # fmt: skip


def test_the_words_on_keys_name_them(folder):
    config = json.dumps({"buttons": {str(code): {"key": word} for word, code in WORDS.items()}})
    recording = record(folder, typed(WORDS.values(), pace=100, length=50))
    assert summary(replay(folder, config, recording)) == [(str(code), "accepted") for code in WORDS.values()]


@pytest.mark.parametrize(
    ("starts", "length", "count"),
    [
        ([ring + 20 * wave for ring in (0, 3000) for wave in range(40)], 8, 2),
        ([ring + 16.667 * wave for ring in (0, 3000) for wave in range(40)], 7, 2),
        ([coin + 120 * pulse for coin in (0, 3000) for pulse in range(5)], 20, 10),
        ([coin + 150 * pulse for coin in (0, 3000) for pulse in range(5)], 50, 10),
        ([0, 70, 115, 150, 180, 208, 245, 300, 390], 10, 9),
    ],
    ids=["50 Hz bell", "60 Hz bell", "brief coin pulses", "slow coin pulses", "knob"],
)
def test_the_advice_of_tune_is_right_when_it_is_followed(folder, starts, length, count):
    recording = record(folder, [event for start in starts for event in held(F13, 100 + start, length)])
    advice = re.findall(r"^  (\w+: \w+) +#", debounced("tune", recording).stdout, re.MULTILINE)
    verdicts = replay(folder, f"buttons: {{b: {{key: F13, {', '.join(advice)}}}}}", recording)
    assert [verdict["event"] for verdict in verdicts].count("accepted") == count


@pytest.mark.parametrize("digit_at", [104, 116])
def test_learn_leaves_out_the_num_lock_round_a_digit(folder, digit_at):
    recording = record(folder, held(69, 100, 8) + held(79, digit_at, 80) + held(69, 200, 8))
    assert "key: KEY_KP1\n" in learn(folder, recording)[0]
