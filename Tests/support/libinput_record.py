"""Builds recordings of several devices on one clock, in the format of `libinput record`."""

from support.program import write

EV_KEY, EV_REL, EV_ABS = 1, 2, 3
BTN_TOUCH = 330
INPUT_PROP_DIRECT = 1


class Device:
    """Times are in milliseconds."""

    def __init__(self, name, codes, node="/dev/input/event0"):
        self.name, self.codes, self.node = name, codes, node
        self._frames = [(0, [])]

    def send(self, ms, *events):
        self._frames.append((ms, events))
        return self

    def press(self, key, *times, held=60):
        for ms in times:
            self.send(ms, (EV_KEY, key, 1)).send(ms + held, (EV_KEY, key, 0))
        return self

    def tap(self, x, y, *times):
        for ms in times:
            self.send(ms, (EV_ABS, 0, x), (EV_ABS, 1, y), (EV_KEY, BTN_TOUCH, 1))
            self.send(ms + 60, (EV_KEY, BTN_TOUCH, 0))
        return self

    def text(self):
        lines = [f'- node: "{self.node}"', "  evdev:", f'    name: "{self.name}"', "    id: [3, 4617, 1, 1]"]
        lines += ["    codes:", *(f"      {kind}: {codes}" for kind, codes in ({0: [0]} | self.codes).items())]
        if EV_ABS in self.codes:
            lines += ["    absinfo:", "      0: [0, 99, 0, 0, 0]", "      1: [0, 99, 0, 0, 0]"]
            lines.append(f"    properties: [{INPUT_PROP_DIRECT}]")
        lines.append("  events:")
        for ms, events in sorted(self._frames):
            stamp = divmod(round(ms * 1000), 1_000_000)
            lines += ["  - evdev:", *(f"    - {[*stamp, *event]}" for event in (*events, (0, 0, 0)))]
        return "\n".join(lines) + "\n"


def keys(name, **place):
    return Device(name, {EV_KEY: list(range(1, 249))}, **place)


def touchscreen():
    """Its positions are percentages."""
    return Device("Test screen", {EV_KEY: [BTN_TOUCH], EV_ABS: [0, 1]})


def record(folder, *devices):
    head = f"# libinput record\nversion: 1\nndevices: {len(devices)}\ndevices:\n"
    return write(folder / "recording.yml", head + "".join(device.text() for device in devices))
