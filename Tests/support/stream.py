"""What a reader makes of a device's events, worked out with none of the daemon's code."""

import re
from dataclasses import dataclass
from itertools import groupby

EV_SYN, EV_KEY, EV_REL, EV_ABS = 0, 1, 2, 3
SYN_REPORT, SYN_MT_REPORT = 0, 2
BTN_TOUCH = 330
ABS_X, ABS_Y, ABS_PRESSURE = 0, 1, 0x18
MT_SLOT, MT_TOUCH_MAJOR, MT_X, MT_Y, MT_TRACKING_ID = 0x2F, 0x30, 0x35, 0x36, 0x39
# BTN_TOOL_* and BTN_TOUCH describe contacts. 331 and 332, between them, are a pen's buttons.
CONTACT_CODES = {*range(320, 331), *range(333, 336)}

EVEMU = re.compile(r"E: (\d+)\.(\d+) (\w+) (\w+) +(-?\d+)")
LIBINPUT = re.compile(r" *- \[ *(\d+), *(\d+), *(\d+), *(\d+), *(-?\d+)\]")
EVTEST = re.compile(r"Event: time (\d+)\.(\d+), (?:type (\d+) .*code (\d+) .*value (\w+|-\d+)|-+ (?:SYN_REP|Report))")


def parse(text):
    """A recording's events, each as (microseconds, type, code, value)."""
    events = []
    for line in text.splitlines():
        if match := EVEMU.match(line):
            event = int(match[3], 16), int(match[4], 16), int(match[5])
        elif match := LIBINPUT.match(line) or EVTEST.match(line):
            kind, code, value = match.groups("0")[2:]
            event = int(kind), int(code), int(value, 16 if "MSC_SCAN" in line and "Event" in line else 10)
        else:
            continue
        events.append((int(match[1]) * 1_000_000 + int(match[2]), *event))
    return events


@dataclass
class State:
    """A device at the end of a frame."""

    keys: set
    axes: dict
    contacts: list


def states(events):
    """The time and state after each frame. An axis that has not been reported is 0, and axes at 0 are left out."""
    keys, axes, slots, slot, listed = set(), {}, {}, 0, []
    is_protocol_a = any(event[1:3] == (EV_SYN, SYN_MT_REPORT) for event in events)
    for time, kind, code, value in events:
        if kind == EV_KEY and value != 2:
            keys = keys | {code} if value else keys - {code}
        elif (kind, code) == (EV_ABS, MT_SLOT):
            slot = value
        elif kind == EV_ABS:
            (slots.setdefault(slot, {}) if code > MT_SLOT else axes)[code] = value
        elif (kind, code) == (EV_SYN, SYN_MT_REPORT):
            # Touchpads list a lifted finger with size 0.
            if MT_X in (contact := slots.pop(slot, {})) and contact.get(MT_TOUCH_MAJOR) != 0:
                listed.append(contact)
        elif (kind, code) == (EV_SYN, SYN_REPORT):
            down = listed if is_protocol_a else [each for each in slots.values() if each.get(MT_TRACKING_ID, -1) >= 0]
            contacts = sorted((each.get(MT_X, 0), each.get(MT_Y, 0)) for each in down)
            yield time, State(keys, {code: value for code, value in axes.items() if value}, contacts)
            listed = []


def changes(values):
    """Without immediate repeats."""
    return [value for value, _ in groupby(values)]
