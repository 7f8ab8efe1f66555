"""Forwarding loses nothing under a flood, and goes on while something else is stuck."""

import os
import select
import struct
import time
from contextlib import ExitStack, closing

from evdev import ecodes as e

from support.client import Client
from support.faults import NOISY, in_background, log_reader, overfill_log, reload_good_and_bad, scaled, stopped
from support.recovery import keyed
from support.uinput import MULTITOUCH, Keyboard, Touchscreen, at
from support.wait import PATIENCE, wait_for

EVENT = struct.Struct("16xHHi")
# A millisecond at 8 kHz, which is well under what the kernel keeps for a reader.
BURST = 8


class Finger:
    """Moves about where no button is. Every frame must come out of the clone unchanged."""

    EVENTS_A_BURST = 5 * BURST

    def __init__(self, kiosk):
        self._source, self._clone = kiosk.sources[Touchscreen], kiosk.clones[Touchscreen]
        positions = [(600 + step, 100 + step) for step in range(1, BURST + 1)]
        self._events = [event for each in positions for event in (*at(each, MULTITOUCH), *at(each), (e.EV_SYN, 0, 0))]
        self._bytes = b"".join(EVENT.pack(*event) for event in self._events)

    def __enter__(self):
        self._writer = self._source._uinput.fd
        start = len(self._clone.events())
        self._source.down((600, 100))
        wait_for(lambda: (e.EV_SYN, 0, 0) in [event[1:] for event in self._clone.events()[start:]], "the finger")
        return self

    def __exit__(self, *_):
        self._source.up()

    def send(self):
        os.write(self._writer, self._bytes)

    def move(self):
        self.send()
        forwarded = b""
        while len(forwarded) < len(self._bytes):
            assert select.select([self._clone.fd], [], [], PATIENCE)[0], "the clone fell silent"
            forwarded += os.read(self._clone.fd, len(self._bytes))
        assert list(EVENT.iter_unpack(forwarded)) == self._events


def test_a_million_events_at_8_khz_or_as_fast_as_the_guest_goes(kiosk, capsys):
    bursts = scaled(1_000_000 // Finger.EVENTS_A_BURST)
    with Finger(kiosk) as finger:
        start = time.monotonic()
        for burst in range(bursts):
            if (early := start + burst / 1000 - time.monotonic()) > 0:
                time.sleep(early)
            finger.move()
        rate = bursts * BURST / (time.monotonic() - start)
    with capsys.disabled():
        print(f"\n{bursts * Finger.EVENTS_A_BURST} events were forwarded, at {rate:.0f} frames a second")
    kiosk.assert_recovered()


def test_a_flood_that_does_not_wait_for_the_daemon(kiosk):
    with Finger(kiosk) as finger:
        for _ in range(scaled(1_000_000 // Finger.EVENTS_A_BURST)):
            finger.send()
    kiosk.assert_recovered()


def test_a_hundred_reloads_under_a_moving_finger_and_a_held_key(kiosk):
    kiosk.hold(Keyboard)
    with Finger(kiosk) as finger, in_background(finger.move), closing(Client(kiosk.daemon.socket)) as client:
        reload_good_and_bad(kiosk, client, scaled(100))
    assert kiosk.clones[Keyboard].is_down()
    kiosk.let_go(Keyboard)
    assert {kiosk.held_action(), kiosk.held_action()} == {("release", False), ("tap", False)}
    kiosk.assert_recovered()


def test_stalled_clients_hold_up_neither_the_clone_nor_another_client(start_kiosk):
    name = "long" * 225
    kiosk = start_kiosk(keyed(**{name: {}}))
    with ExitStack() as stack:
        finger = stack.enter_context(Finger(kiosk))
        for _ in range(4):
            stack.enter_context(closing(Client(kiosk.daemon.socket))).ok("subscribe")
        stack.enter_context(closing(Client(kiosk.daemon.socket))).send(b'{"op":"sta')
        # About 1.5 MiB of events: more than the backlog and the kernel's buffer together.
        for _ in range(150):
            for _ in range(10):
                kiosk.client.event("accepted", seq=kiosk.client.ok("trigger", button=name)["seq"])
            finger.move()
        wait_for(lambda: kiosk.daemon.log().count("limit of 1 MiB") == 4, "the subscribers to be dropped")
    kiosk.assert_recovered()


def test_a_stalled_log_holds_up_neither_the_clone_nor_hotplug(daemon, start_kiosk):
    with log_reader(daemon) as (reader, options):
        kiosk = start_kiosk(keyed(noisy={"run": NOISY}), **options)
        with stopped(reader):
            with Finger(kiosk) as finger, in_background(finger.move):
                overfill_log(daemon)
                kiosk.unplug(Keyboard)
                kiosk.plug(Keyboard)
            kiosk.assert_recovered()
        daemon.wait_for_log("lines lost")
