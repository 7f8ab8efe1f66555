"""What a clone is, and what it sends through a real kernel."""

from statistics import median

import pytest
from evdev import ecodes as e

from support import stream
from support.desktop import start_filtering
from support.evemu import event_line
from support.program import debounced, run, write
from support.uinput import AbsoluteMouse, FullKeyboard, Keyboard, Pen, ProtocolAScreen, SingleTouchscreen, Touchscreen
from support.wait import wait_for

# No verdict depends on speed.
BUTTONS = "{taps: {region: anywhere, chatter: 0, cooldown: 1h}, keys: {key: any, chatter: 0, cooldown: 1h}}"
DOUBLE_TAP_AND_ANOTHER = [(200, 200), (230, 200), (800, 600)]


def shown(events):
    return stream.changes(state for _, state in stream.states(events))


def replayed(daemon, folder, description, frames):
    """The events that `replay --output` gives for these frames."""
    lines = [event_line(index / 10, *event) for index, frame in enumerate(frames) for event in (*frame, (0, 0, 0))]
    recording = write(folder / "source.evemu", description + "".join(lines))
    debounced("replay", "--config", daemon.config, "--output", folder / "clone.evemu", recording)
    return stream.parse((folder / "clone.evemu").read_text())


@pytest.mark.parametrize(
    ("kind", "key", "presses"),
    [
        (Touchscreen, e.BTN_TOUCH, DOUBLE_TAP_AND_ANOTHER),
        (ProtocolAScreen, e.BTN_TOUCH, DOUBLE_TAP_AND_ANOTHER),
        (SingleTouchscreen, e.BTN_TOUCH, DOUBLE_TAP_AND_ANOTHER),
        (Pen, e.BTN_TOUCH, DOUBLE_TAP_AND_ANOTHER),
        (AbsoluteMouse, e.BTN_LEFT, DOUBLE_TAP_AND_ANOTHER),
        (Keyboard, e.KEY_A, [e.KEY_B, e.KEY_B, e.KEY_A]),
    ],
    ids=["multitouch B", "multitouch A", "single touch", "pen", "absolute mouse", "keyboard"],
)
def test_the_clone_is_like_its_source_and_sends_what_replay_writes(daemon, folder, plug, read, kind, key, presses):
    device = plug(kind)
    description = run("evemu-describe", device.path).stdout
    source, clone = read(device.path), read(start_filtering(daemon, device, BUTTONS))
    assert (clone.name, clone.info, clone.input_props()) == (source.name, source.info, source.input_props())
    assert clone.capabilities(absinfo=False).get(e.EV_KEY) == source.capabilities(absinfo=False).get(e.EV_KEY)
    for code, axis in source.capabilities().get(e.EV_ABS, []):
        assert clone.absinfo(code) == axis._replace(fuzz=0)

    for press in presses:
        device.press(press)
    expected = shown(replayed(daemon, folder, description, device.frames))
    wait_for(lambda: len(shown(clone.events())) >= len(expected), f"the clone to show {expected}")
    assert shown(clone.events()) == expected
    assert clone.values(e.EV_KEY, e.KEY_B) + clone.values(e.EV_KEY, key) == [1, 0, 1, 0]
    assert source.events() == []


def test_fuzz_is_applied_once(daemon, plug, read):
    mouse = plug(AbsoluteMouse)
    source, clone = read(mouse.path), read(start_filtering(daemon, mouse))
    smoothed = []
    for x in 500, 510, 515:
        mouse.frame((e.EV_ABS, e.ABS_X, x))
        smoothed.append(source.absinfo(e.ABS_X).value)
    assert smoothed == [500, 505, 510]
    wait_for(lambda: clone.values(e.EV_ABS, e.ABS_X) == smoothed, "the same positions from the clone")


def test_a_held_key_repeats_once_at_the_rate_of_its_source(daemon, plug, read):
    keyboard = plug(FullKeyboard)

    def repeat_interval(reader):
        keyboard.down()
        wait_for(lambda: reader.values(e.EV_KEY, e.KEY_A).count(2) > 15, "repeats")
        keyboard.up()
        wait_for(lambda: reader.values(e.EV_KEY, e.KEY_A)[-1] == 0, "the release")
        assert stream.changes(reader.values(e.EV_KEY, e.KEY_A)) == [1, 2, 0]
        times = [time for time, *event in reader.events() if event == [e.EV_KEY, e.KEY_A, 2]]
        # Over two repeats, so that a second series cannot hide between those of the first.
        return median(later - earlier for earlier, later in zip(times, times[2:], strict=False))

    normal = repeat_interval(read(keyboard.path))
    clone = read(start_filtering(daemon, keyboard, "{keys: {key: any}}"))
    assert repeat_interval(clone) == pytest.approx(normal, rel=0.25)


def test_leds_set_on_the_clone_reach_the_source_and_force_feedback_is_not_offered(daemon, plug, read):
    keyboard = plug(FullKeyboard)
    source, clone = read(keyboard.path), read(start_filtering(daemon, keyboard))
    assert e.EV_FF in source.capabilities() and e.EV_FF not in clone.capabilities()
    clone.set_led(e.LED_CAPSL, 1)
    wait_for(lambda: source.leds() == [e.LED_CAPSL], "the LED to light")
    clone.set_led(e.LED_CAPSL, 0)
    wait_for(lambda: source.leds() == [], "the LED to go out")
