"""Builds recordings in evemu's text format."""

from support.stream import ABS_X, ABS_Y, BTN_TOUCH, EV_ABS, EV_KEY, EV_SYN

KEY_F13, KEY_F14 = 183, 184


def event_line(seconds, kind, code, value):
    return f"E: {seconds:.6f} {kind:04x} {code:04x} {value:04d}\n"


def keyboard(*clicks):
    """A keyboard on which each (millisecond, key code) is held for 40 ms. Its first frame, at 0, is empty."""
    keys = sum(1 << code for code in range(1, 249)).to_bytes(32, "little")
    text = "# EVEMU 1.3\nN: Test keyboard\nI: 0003 1209 0001 0001\n"
    text += "P: 00 00 00 00 00 00 00 00\nB: 00 03 00 00 00 00 00 00 00\n"
    text += "".join(f"B: 01 {keys[start : start + 8].hex(' ')}\n" for start in range(0, len(keys), 8))
    text += event_line(0, EV_SYN, 0, 0)
    edges = [edge for ms, code in clicks for edge in ((ms, code, 1), (ms + 40, code, 0))]
    for ms, code, value in sorted(edges):
        text += event_line(ms / 1000, EV_KEY, code, value) + event_line(ms / 1000, EV_SYN, 0, 0)
    return text


def touchscreen(*taps):
    """A single-touch screen of 1000 by 1000 on which each (millisecond, x, y) lasts 40 ms. Its first frame is empty."""
    keys = (1 << BTN_TOUCH).to_bytes(48, "little")
    text = "# EVEMU 1.3\nN: Test touchscreen\nI: 0003 1209 0002 0001\n"
    text += "P: 02 00 00 00 00 00 00 00\nB: 00 0b 00 00 00 00 00 00 00\n"
    text += "".join(f"B: 01 {keys[start : start + 8].hex(' ')}\n" for start in range(0, len(keys), 8))
    text += "B: 03 03 00 00 00 00 00 00 00\nA: 00 0 999 0 0 0\nA: 01 0 999 0 0 0\n"
    text += event_line(0, EV_SYN, 0, 0)
    for ms, x, y in taps:
        for event in (EV_ABS, ABS_X, x), (EV_ABS, ABS_Y, y), (EV_KEY, BTN_TOUCH, 1), (EV_SYN, 0, 0):
            text += event_line(ms / 1000, *event)
        for event in (EV_KEY, BTN_TOUCH, 0), (EV_SYN, 0, 0):
            text += event_line((ms + 40) / 1000, *event)
    return text
