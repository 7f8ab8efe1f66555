"""Recordings of a single-touch screen of 1000 by 1000, for watching which button a running daemon gives each tap."""

from support import evemu
from support.stream import ABS_X, ABS_Y, BTN_TOUCH, EV_ABS, EV_KEY, EV_SYN

# The middles of ten by ten cells, in percent.
GRID = [(x, y) for y in range(5, 100, 10) for x in range(5, 100, 10)]


def touches(*presses):
    """Each press is (millisecond, x, y, milliseconds held)."""
    lines = [evemu.touchscreen()]
    for ms, x, y, held in presses:
        down = (EV_ABS, ABS_X, x), (EV_ABS, ABS_Y, y), (EV_KEY, BTN_TOUCH, 1), (EV_SYN, 0, 0)
        lines += [evemu.event_line(ms / 1000, *event) for event in down]
        lines += [evemu.event_line((ms + held) / 1000, *event) for event in ((EV_KEY, BTN_TOUCH, 0), (EV_SYN, 0, 0))]
    return "".join(lines)


def sweeps():
    """Taps on each point of GRID in turn, over and over for two minutes."""
    return touches(*((3 * index, 10 * x, 10 * y, 1) for index, (x, y) in enumerate(GRID * 400)))


def cells(left, top, right, bottom):
    """The points of GRID in a rectangle, in percent."""
    return {(x, y) for x, y in GRID if left <= x < right and top <= y < bottom}


def taps_given_to(daemon, button):
    """Its points in the next sweep. Every tap must reach a button that has `reveal` and no `chatter`."""
    client = daemon.subscribe(events=["accepted", "rejected"])
    owners = {(round(100 * tap["x"]), round(100 * tap["y"])): tap["button"] for tap in client.verdicts(len(GRID))}
    client.close()
    assert owners.keys() == set(GRID)
    return {point for point, owner in owners.items() if owner == button}
