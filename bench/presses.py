"""Endless presses, each as the frame that goes down and the frame that comes up."""

import itertools
import random
from collections.abc import Iterable, Iterator

import events as e

SCREEN = 4000

Press = list[e.Frame]
Place = tuple[int, int]


def of_key(key: int = e.KEY_F13) -> Iterator[Press]:
    return itertools.repeat([[(e.EV_KEY, key, 1)], [(e.EV_KEY, key, 0)]])


def scattered() -> Iterator[Place]:
    """The same places on every call, so that subjects get the same frames."""
    source = random.Random(0)
    while True:
        yield source.randrange(1, SCREEN), source.randrange(1, SCREEN)


def single_taps(places: Iterable[Place]) -> Iterator[Press]:
    for x, y in places:
        landing = [(e.EV_KEY, e.BTN_TOUCH, 1), (e.EV_ABS, e.ABS_X, x), (e.EV_ABS, e.ABS_Y, y)]
        yield [landing, [(e.EV_KEY, e.BTN_TOUCH, 0)]]


def multitouch_taps(places: Iterable[Place]) -> Iterator[Press]:
    """Protocol B as the kernel's drivers send it: the contact in slot 0, then the same as a single touch."""
    for tracking, (x, y) in enumerate(places):
        landing, lifting = next(single_taps([(x, y)]))
        contact = [(e.ABS_MT_TRACKING_ID, tracking), (e.ABS_MT_POSITION_X, x), (e.ABS_MT_POSITION_Y, y)]
        yield [
            [*((e.EV_ABS, axis, value) for axis, value in contact), *landing],
            [(e.EV_ABS, e.ABS_MT_TRACKING_ID, -1), *lifting],
        ]
