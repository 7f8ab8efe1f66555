"""Somebody at the order screen, with or without the installed service in between. For the guest only."""

import contextlib
import itertools
import time
from dataclasses import dataclass, field

from support.client import Client
from support.gestures import press, unpinch
from support.program import run
from support.service import CONFIG_FILE, SOCKET
from support.wait import PATIENCE, wait_for

ATTEMPTS = 12


@dataclass
class Seen:
    """What the app made of a gesture."""

    clicks: list[str] = field(default_factory=list)
    menus: int = 0
    scroll: float = 0
    zoom: float = 1
    # Taps on Done that came after the gesture and did nothing.
    lost: int = 0

    @classmethod
    def of(cls, lines):
        seen = cls()
        for kind, _, value in (line.partition(" ") for line in lines):
            if kind == "click":
                seen.clicks.append(value)
            elif kind == "menu":
                seen.menus += 1
            elif kind in ("scroll", "zoom"):
                setattr(seen, kind, float(value))
        return seen


class Customer:
    def __init__(self, glass, app):
        self.glass, self._app = glass, app
        self._config = None
        self._read = 0
        # Far enough apart that no guard takes two in a row for a double tap.
        self._spots_on_done = itertools.cycle(range(10, 100, 20))

    def use(self, config):
        """Has the service run this configuration, or not run if there is none, and waits for a working screen."""
        if config == self._config:
            return
        if config is None:
            self.systemctl("stop")
        else:
            self.systemctl("reload-or-restart", config)
        wait_for(lambda: self.glass.is_grabbed() == (config is not None), "the screen to change hands")
        self.finish()

    def systemctl(self, verb, config=None):
        self._config = config
        if config is not None:
            CONFIG_FILE.write_text(config)
        run("systemctl", verb, "debounced")

    def does(self, gesture, place, until=None, prepare=None):
        """What the app sees of a gesture. One that emulation has put out of time is thrown away and made again.

        `until` is the first word of a line to wait for, and `prepare` runs before each attempt.
        """
        for _ in range(ATTEMPTS):
            self._clear_timers()
            if prepare:
                prepare()
            error = self.glass.play(gesture(*place))
            in_time = error <= gesture.slack
            if until:
                self._hears(lambda line: line.startswith(until), PATIENCE)
            self.glass.lift_all()
            seen = self.finish()
            print(f"{time.monotonic():.1f} {gesture.__name__} at {place}, off by at most {error:.0f} ms: {seen}")
            if seen.zoom > 1:
                self._zoom_out()
            if in_time:
                return seen
        raise AssertionError(f"this machine is too busy to keep {gesture.__name__} within {gesture.slack} ms")

    def finish(self):
        """Taps Done. The app takes input in order, so by that click it has told all that came before."""
        deadline = time.monotonic() + 2 * PATIENCE
        for taps in itertools.count(1):
            # Each has a spot of its own, so the late click of an earlier one is not taken for this one's.
            spot = next(self._spots_on_done)
            self.glass.play(press(spot, 4, start=100, length=40))
            if self._hears(f"done {spot // 20}".__eq__, 2):
                return self._take(taps)
            assert time.monotonic() < deadline, f"the screen is dead; the app's last lines: {self._unread()}"

    def connect(self):
        return contextlib.closing(Client(SOCKET))

    def _take(self, taps_on_done):
        lines = self._unread()
        self._read += len(lines)
        seen = Seen.of(lines)
        seen.lost = taps_on_done - sum(line.startswith("done") for line in lines)
        return seen

    def _zoom_out(self):
        """A page cannot do that itself."""
        wait_for(lambda: self.glass.play(unpinch(54, 36)) and self.finish().zoom <= 1, "the page's own size")

    def _clear_timers(self):
        if self._config is not None:
            with self.connect() as client:
                for entry in client.ok("status")["buttons"]:
                    client.ok("reset", button=entry["button"])

    def _unread(self):
        return self._app.lines()[self._read :]

    def _hears(self, wanted, seconds):
        deadline = time.monotonic() + seconds
        while not any(map(wanted, self._unread())):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True
