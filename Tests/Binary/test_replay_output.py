"""`replay --output`: what a filtered device's clone would send."""

import pytest

from support import evemu, stream
from support.evemu import KEY_F13
from support.program import RECORDINGS, debounced, needs_recordings, replay, summary, write
from support.stream import ABS_PRESSURE, ABS_X, ABS_Y, BTN_TOUCH, CONTACT_CODES, EV_KEY, EV_REL

FILTER_ALL = "devices: {all: {name: '*', access: filter}}\n"
KEYS = evemu.keyboard((0, KEY_F13), (100, KEY_F13))
PUBLIC = sorted(
    path.name
    for path in RECORDINGS.glob("*")
    if path.suffix in (".evemu", ".events", ".evtest", ".yml") and not path.name.startswith("desc-")
)
# How late a lift may be, in microseconds.
CHATTER = 30_000


def replay_to(output, config, *recordings, status=0):
    config = write(output.parent / "config.yaml", config)
    return debounced("replay", "--config", config, "--output", output, *recordings, status=status)


def test_the_output_is_a_recording_of_what_was_accepted(folder):
    output = folder / "clone.evemu"
    replay_to(output, FILTER_ALL + "buttons: {a: {key: KEY_F13}}", write(folder / "keys.evemu", KEYS))
    assert summary(replay(folder, "buttons: {a: {key: KEY_F13, guard: false}}", output)) == [("a", "accepted")]


@pytest.mark.parametrize(("access", "copies"), [("observe", 1), ("exclusive", 1), ("filter", 2)])
def test_exactly_one_device_must_be_filtered(folder, access, copies):
    recordings = [write(folder / f"{copy}.evemu", KEYS) for copy in range(copies)]
    result = replay_to(folder / "clone.evemu", FILTER_ALL.replace("filter", access), *recordings, status=2)
    assert "access: filter" in result.stderr
    assert not (folder / "clone.evemu").exists()


def test_the_recording_is_never_overwritten(folder):
    recording = write(folder / "keys.evemu", KEYS)
    replay_to(recording, FILTER_ALL, recording, status=2)
    assert recording.read_text() == KEYS


def test_an_output_that_cannot_be_written_is_refused_by_name(folder):
    output = folder / "taken"
    output.mkdir()
    assert str(output) in replay_to(output, FILTER_ALL, write(folder / "keys.evemu", KEYS), status=1).stderr


@pytest.fixture(params=PUBLIC)
def source_and_clone(request, folder):
    """The events of a public recording, counted from its first, and of its clone with no buttons."""
    path = RECORDINGS / request.param
    files = [path.with_suffix(".desc"), path] if path.suffix == ".events" else [path]
    replay_to(folder / "clone.evemu", FILTER_ALL, *files)
    source = stream.parse(path.read_text())
    return [(time - source[0][0], *rest) for time, *rest in source], stream.parse((folder / "clone.evemu").read_text())


def keys_and_motion(events):
    """Key events in order, then relative motion in order. Keys still down are released at the end."""
    down, kept = [], []
    for _, kind, code, value in events:
        if kind == EV_REL:
            kept.append((kind, code, value))
        elif kind == EV_KEY and code not in CONTACT_CODES and (value == 1 or code in down):
            kept.append((kind, code, value))
            down = [key for key in down if key != code] + ([code] if value else [])
    return sorted(kept + [(EV_KEY, code, 0) for code in down], key=lambda event: event[0])


def axis_changes(events, ignoring):
    kept = (
        {code: value for code, value in state.axes.items() if code not in ignoring}
        for _, state in stream.states(events)
    )
    return stream.changes([{}, *kept])


def touches(state, is_multitouch):
    if is_multitouch:
        return set(state.contacts)
    return {(state.axes.get(ABS_X, 0), state.axes.get(ABS_Y, 0))} if BTN_TOUCH in state.keys else set()


@needs_recordings
def test_with_no_buttons_the_clone_has_the_keys_and_motion_of_a_real_device(source_and_clone):
    source, clone = source_and_clone
    assert keys_and_motion(clone) == keys_and_motion(source)
    # Where there are contacts, these axes follow them.
    derived = {ABS_X, ABS_Y, ABS_PRESSURE} if any(event[1:3] == (EV_KEY, BTN_TOUCH) for event in source) else set()
    assert axis_changes(clone, derived) == axis_changes(source, derived)
    final = list(stream.states(clone))[-1][1]
    assert (final.keys, final.contacts) == (set(), [])


@needs_recordings
def test_with_no_buttons_the_clone_has_the_contacts_of_a_real_device(source_and_clone):
    is_multitouch = any(state.contacts for _, state in stream.states(source_and_clone[0]))
    source, clone = (dict(stream.states(events)) for events in source_and_clone)
    real, shown, last_real = set(), set(), {}
    for time in sorted(source | clone):
        last_real |= dict.fromkeys(real, time)
        real = touches(source[time], is_multitouch) if time in source else real
        shown = touches(clone[time], is_multitouch) if time in clone else shown
        # The last frame ends with the release of all that is down.
        if time < max(source):
            assert real <= shown, time
            assert all(place in last_real and time < last_real[place] + CHATTER for place in shown - real), time
