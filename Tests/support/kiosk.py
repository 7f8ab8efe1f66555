"""The check that follows every fault, with real devices. For the guest only."""

import array
import contextlib
import fcntl
import functools

from evdev import ecodes as e

from support.desktop import Reader, clones_of, nodes
from support.recovery import Subject
from support.uinput import Keyboard, Touchscreen
from support.wait import wait_for

SLOTS = 10
EVIOCGMTSLOTS = 0x8000450A | 4 * (SLOTS + 1) << 16

# For each kind of device, its entry, its input on the probe as the clone shows it, and its input on `held`.
ENTRIES = {Keyboard: "keys", Touchscreen: "screen"}
PROBE_CODES = {Keyboard: e.KEY_A, Touchscreen: e.BTN_TOUCH}
HELD = {Keyboard: e.KEY_B, Touchscreen: (250, 250)}

HELD_BUTTON = {
    "inputs": [{"key": "KEY_B"}, {"region": {"x": "0%", "y": "0%", "width": "50%", "height": "50%"}}],
    "actions": {"press": {"gesture": "press"}, "release": {"gesture": "release"}, "tap": {"gesture": "tap"}},
}


class Clone(Reader):
    def is_down(self):
        """Whether the kernel has any key or contact down."""
        ids = array.array("i", [e.ABS_MT_TRACKING_ID] + [-1] * SLOTS)
        if e.EV_ABS in self.capabilities():
            fcntl.ioctl(self.fd, EVIOCGMTSLOTS, ids)
        # Asking for the keys throws away their unread events, hence another descriptor.
        with contextlib.closing(Reader(self.path)) as other:
            return bool(other.active_keys()) or max(ids[1:]) >= 0


class Kiosk(Subject):
    """A daemon that filters a keyboard and a touchscreen. Each can press `probe` and `held`."""

    def __init__(self, daemon, buttons=None, **start):
        self.sources, self.clones = {}, {}
        super().__init__(daemon, {"held": HELD_BUTTON} | (buttons or {}), **start)

    def close(self):
        for each in self.clones.values():
            each.close()
        for each in self.sources.values():
            each.unplug()

    def plug(self, kind):
        self.sources[kind] = kind()
        self.wait_for_clone(kind)

    def wait_for_clone(self, kind):
        self.client.event("device", device=ENTRIES[kind], present=True)
        (node,) = wait_for(lambda: clones_of(self.sources[kind].path), "a clone")
        self.clones[kind] = Clone(node)

    def unplug(self, kind):
        self.sources.pop(kind).unplug()
        self.client.event("device", device=ENTRIES[kind], present=False)
        wait_for(lambda: not nodes("name", kind.name), "the clone to go")
        self.clones.pop(kind).close()

    def hold(self, kind):
        self.sources[kind].down(HELD[kind])
        assert self.held_action() == ("press", False)
        wait_for(self.clones[kind].is_down, "the press on the clone")

    def let_go(self, kind):
        self.sources[kind].up(HELD[kind])

    def held_action(self):
        """The next action of `held`, and whether it was an interruption."""
        event = self.client.event("accepted", button="held")
        return event["action"], event.get("interrupted", False)

    def wait_until_up(self, kind):
        wait_for(lambda: not self.clones[kind].is_down(), f"nothing to be down on the clone of the {kind.name}")

    def press(self, kind):
        """Presses the probe, and sees exactly that on the clone."""
        source, clone, code = self.sources[kind], self.clones[kind], PROBE_CODES[kind]
        start = len(clone.events())

        def keys():
            return [event[2:] for event in clone.events()[start:] if event[1] == e.EV_KEY]

        source.down()
        source.up()
        wait_for(lambda: (code, 0) in keys(), "the release on the clone")
        assert keys() == [(code, 1), (code, 0)]

    def _devices(self):
        return {"devices": {entry: {"name": kind.name, "access": "filter"} for kind, entry in ENTRIES.items()}}

    def _prepare(self):
        self.client.ok("subscribe", events=["device", "accepted"])
        for kind in ENTRIES:
            self.plug(kind)

    def _assert_one_action_a_press(self):
        for kind in ENTRIES:
            self.wait_until_up(kind)
            self._assert_one_action(functools.partial(self.press, kind))
            assert not self.clones[kind].is_down()
