"""With the guards off, every recording of real hardware gives the presses that COUNTS.tsv lists."""

import json
from collections import Counter

import pytest

from support.program import RECORDINGS, needs_recordings, replay

pytestmark = needs_recordings

# BTN_TOOL_* and BTN_TOUCH describe contacts. 331 and 332, between them, are a pen's buttons.
CONTACT_CODES = {*range(320, 331), *range(333, 336)}
LINES = (RECORDINGS / "COUNTS.tsv").read_text().splitlines()[1:] if RECORDINGS.is_dir() else []
ROWS = [line.split("\t") for line in LINES]
KEYS = {name: dict(pair.split("=") for pair in keys.split()) for name, _, _, keys in ROWS}
# Where a count depends on the reading, the first is for ours.
CONTACTS = {name: int(contacts.split()[0]) for name, _, contacts, _ in ROWS}


def presses(folder, name, buttons):
    path = RECORDINGS / name
    files = [path.with_suffix(".desc"), path] if path.suffix == ".events" else [path]
    config = json.dumps({"devices": {"recorded": {"name": "*"}}, "buttons": buttons})
    verdicts = replay(folder, config, *files)
    assert all(event["event"] == "accepted" for event in verdicts)
    return Counter(event["button"] for event in verdicts)


@pytest.mark.parametrize("name", CONTACTS)
def test_every_contact_is_one_press(folder, name):
    # Naming the device makes the region apply to touchpads too.
    whole = {"device": "recorded", "region": {"x": "0%", "y": "0%", "width": "100%", "height": "100%"}, "guard": False}
    assert presses(folder, name, {"whole": whole})["whole"] == CONTACTS[name]


@pytest.mark.parametrize("name", [name for name, keys in KEYS.items() if set(map(int, keys)) - CONTACT_CODES])
def test_every_key_press_is_one_press(folder, name):
    expected = {code: int(count) for code, count in KEYS[name].items() if int(code) not in CONTACT_CODES}
    assert presses(folder, name, {code: {"key": int(code), "guard": False} for code in expected}) == expected
