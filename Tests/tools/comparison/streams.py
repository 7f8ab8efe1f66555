"""Random recordings. They use few keys and places, and gaps on the timers' boundaries, so that rules meet often."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from .scenarios import run_cases

Event = tuple[int, int, int]
Frame = list[Event]

CODES: dict[str, int] = run_cases.CODES
TYPES = {"SYN": 0, "KEY": 1, "BTN": 1, "REL": 2, "ABS": 3, "MSC": 4, "SW": 5}

# In milliseconds. Configurations take their durations from here too.
SHORT, LONG = (10, 20, 30, 50), (50, 100, 200, 400, 500, 1000)
KEYS = "KEY_A", "KEY_B", "KEY_C", "KEY_LEFTCTRL", "KEY_LEFTSHIFT", "BTN_LEFT", "KEY_Z"
# Some lie on a region's edge, and some just within or beyond the default radius of another.
PLACES = (250, 250), (260, 240), (329, 250), (331, 250), (750, 250), (500, 500), (499, 499), (250, 750), (999, 999)


def event(name: str, value: int) -> Event:
    return TYPES[name.partition("_")[0]], CODES[name], value


def define(kind: str, properties: list[str], names: list[str], axes: dict[str, tuple[int, int]]) -> None:
    codes: dict[int, list[int]] = {}
    for of_type, code, _ in (event(name, 0) for name in names):
        codes.setdefault(of_type, []).append(code)
    ranges = {CODES[name]: limits for name, limits in axes.items()}
    run_cases.DEVICES[kind] = [CODES[f"INPUT_PROP_{name}"] for name in properties], codes, ranges


SINGLE = dict.fromkeys(("ABS_X", "ABS_Y"), (0, 999))
MULTI = SINGLE | dict.fromkeys(("ABS_MT_POSITION_X", "ABS_MT_POSITION_Y"), (0, 999))
SLOTTED = MULTI | {"ABS_MT_SLOT": (0, 3), "ABS_MT_TRACKING_ID": (0, 65535), "ABS_MT_TOOL_TYPE": (0, 2)}
TYPING = [name for name, code in CODES.items() if name.startswith("KEY_") and 0 < code < 128]
POINTING = ["BTN_LEFT", "BTN_RIGHT", "REL_X", "REL_Y", "REL_WHEEL", "REL_WHEEL_HI_RES", "REL_DIAL"]
define("keyboard", [], [*dict.fromkeys(TYPING), *POINTING, "SW_LID", "MSC_SCAN"], {"ABS_HAT0X": (-1, 1)})
define("slotted", ["DIRECT"], ["BTN_TOUCH", "KEY_A", "MSC_TIMESTAMP"], SLOTTED)
define("anonymous", ["DIRECT"], ["BTN_TOUCH"], MULTI)
define("touchpad", ["POINTER"], ["BTN_TOUCH", "BTN_LEFT", "BTN_TOOL_FINGER", "BTN_TOOL_DOUBLETAP"], SLOTTED)
define("pen", ["DIRECT"], ["BTN_TOUCH", "BTN_TOOL_PEN", "BTN_STYLUS"], SINGLE | {"ABS_PRESSURE": (0, 255)})
SCREENS = "slotted", "slotted", "slotted", "anonymous", "resistive", "absmouse", "pen", "touchpad"
SIDE_KEYS = {"slotted": "KEY_A", "touchpad": "BTN_LEFT", "pen": "BTN_STYLUS"}


@dataclass(frozen=True)
class Stream:
    kind: str
    frames: list[tuple[int, Frame]]  # by microsecond

    def text(self) -> str:
        lines: list[str] = run_cases.describe(self.kind)
        for time, frame in self.frames:
            lines += [f"E: {time / 1e6:.6f} {kind:04x} {code:04x} {value:04d}" for kind, code, value in frame]
        return "\n".join(lines) + "\n"


def keyboard_frames(random: Random) -> Iterator[Frame]:
    keys, down = random.sample(KEYS, random.randint(2, len(KEYS))), list[str]()
    scans, key = random.random() < 0.5, keys[0]
    others = [("REL_WHEEL", (-1, 1, 1, 3)), ("REL_DIAL", (-2, 1)), ("REL_X", (5,)), ("REL_WHEEL_HI_RES", (60,))]
    others += [("SW_LID", (0, 1)), ("ABS_HAT0X", (-1, 0, 0, 1))]
    while True:
        frame: Frame = []
        if down and random.random() < 0.03:
            yield [*(event(each, 0) for each in down), event("SYN_REPORT", 1)]
            down.clear()
        for _ in range(random.choice((1, 1, 1, 1, 1, 1, 2, 3))):
            if (roll := random.random()) < 0.15:
                name, values = random.choice(others)
                frame += [event(name, value := random.choice(values))]
                frame += [event("REL_WHEEL_HI_RES", 120 * value)] if name == "REL_WHEEL" and scans else []
            elif roll < 0.22 and down:
                frame += [event(down[-1], 2)]
            else:
                key = key if random.random() < 0.6 else random.choice(keys + down)
                down = [each for each in down if each != key] if key in down else [*down, key]
                frame += [event("MSC_SCAN", 0x70000 + CODES[key])] if scans else []
                frame += [event(key, int(key in down))]
        yield [*frame, event("SYN_REPORT", 0)]


class Screen:
    """Fingers that land, move and lift, as one kind of device reports them."""

    def __init__(self, kind: str, random: Random) -> None:
        self._kind, self._random = kind, random
        self._has_slots = kind in ("slotted", "touchpad")
        self._capacity = random.choice((1, 2, 4)) if self._has_slots or kind == "anonymous" else 1
        self._places = random.sample(PLACES, random.randint(2, 6))
        self._place = self._places[0]
        self._fingers: dict[int, tuple[int, int]] = {}
        self._sent: dict[tuple[str, int | None], int] = {}
        self._ids = count()

    def frames(self) -> Iterator[Frame]:
        random = self._random
        while True:
            frame: Frame = []
            if self._fingers and random.random() < 0.015:
                yield [*self._change(self._contact_key(), 0), event("SYN_REPORT", 1)]
            for _ in range(random.choice((1, 1, 1, 1, 1, 2)) if self._capacity > 1 else 1):
                frame += self._step()
            if self._kind in SIDE_KEYS and random.random() < 0.08:
                frame += self._change(SIDE_KEYS[self._kind], random.randint(0, 1))
            yield [*frame, *self._summary(), event("SYN_REPORT", 0)]

    def _step(self) -> Frame:
        random, fingers = self._random, self._fingers
        if not fingers or (len(fingers) < self._capacity and random.random() < 0.25):
            slot = min(set(range(self._capacity)) - set(fingers))
            self._place = self._place if random.random() < 0.55 else random.choice(self._places)
            fingers[slot] = self._place
            return self._in_slot(slot, next(self._ids), is_palm=random.random() < 0.03)
        slot = random.choice(list(fingers))
        if (roll := random.random()) < 0.65:
            del fingers[slot]
            return self._in_slot(slot, -1)
        x, y = fingers[slot]
        fingers[slot] = x + random.choice((-200, -79, -3, 0, 2, 40, 81)), y + random.choice((0, 0, 1, -50))
        # A slot may pass to a new finger with no lift between.
        return self._in_slot(slot, next(self._ids) if roll > 0.98 else None, is_palm=roll < 0.67)

    def _in_slot(self, slot: int, tracking: int | None, is_palm: bool = False) -> Frame:
        if not self._has_slots:
            return []
        frame = self._change("ABS_MT_SLOT", slot)
        frame += [] if tracking is None else [event("ABS_MT_TRACKING_ID", tracking)]
        if slot in self._fingers:
            x, y = self._fingers[slot]
            for name, value in ("POSITION_X", x), ("POSITION_Y", y), ("TOOL_TYPE", 2 * is_palm):
                frame += self._change(f"ABS_MT_{name}", value, slot)
        return frame

    def _summary(self) -> Frame:
        frame, places = list[Event](), list(self._fingers.values())
        if self._kind == "anonymous":
            for x, y in places:
                frame += [event("ABS_MT_POSITION_X", x), event("ABS_MT_POSITION_Y", y), event("SYN_MT_REPORT", 0)]
            frame = frame or [event("SYN_MT_REPORT", 0)]
        elif self._kind == "pen":
            frame += self._change("BTN_TOOL_PEN", int(bool(places) or self._random.random() < 0.7))
            frame += self._change("ABS_PRESSURE", 100 * len(places))
        elif self._kind == "touchpad":
            frame += self._change("BTN_TOOL_FINGER", int(len(places) == 1))
            frame += self._change("BTN_TOOL_DOUBLETAP", int(len(places) == 2))
        elif self._kind == "slotted" and self._capacity == 2:
            frame += [event("MSC_TIMESTAMP", next(self._ids))]
        frame += self._change(self._contact_key(), int(bool(places)))
        for x, y in places[:1]:
            frame += self._change("ABS_X", x) + self._change("ABS_Y", y)
        return frame

    def _contact_key(self) -> str:
        return "BTN_LEFT" if self._kind == "absmouse" else "BTN_TOUCH"

    def _change(self, name: str, value: int, slot: int | None = None) -> Frame:
        """The kernel leaves out a value that has not changed."""
        is_new, self._sent[name, slot] = self._sent.get((name, slot), 0) != value, value
        return [event(name, value)] if is_new else []


def random_stream(kind: str, random: Random) -> Stream:
    source = keyboard_frames(random) if kind == "keyboard" else Screen(kind, random).frames()
    gaps = [0, 5, *SHORT, 40, 70, *LONG[: random.randint(1, len(LONG))], *random.sample((*LONG, 2500), 2)]
    nudges = random.choice(((0,), (0, 0, 0, 0, 0, 0, -1, 1)))
    time, frames = 0, [(0, [event("SYN_REPORT", 0)])]
    for frame in islice(source, random.choice((30, 150, 400))):
        time += max(0, random.choice(gaps) * 1000 + random.choice(nudges))
        frames.append((time, [event("SYN_DROPPED", 0), *frame] if random.random() < 0.008 else frame))
    return Stream(kind, frames)
