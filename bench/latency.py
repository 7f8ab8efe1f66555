"""The time from a press to a clone, a socket client or a command."""

import itertools
import json
import os
import socket
import statistics
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import events as e
import presses
from devices import Device, keyboard, packed, single_touchscreen, touchscreen
from figures import Figure, ratio
from programs import Programs
from waiting import take_answer

WARM_UP_PRESSES = 15

# The default guards, but for a cooldown that is over by the next round.
COOLDOWN, REST_SECONDS = {"cooldown": "40ms"}, 0.05
BUTTON, TAPS = {"key": "KEY_F13", **COOLDOWN}, {"region": "anywhere", **COOLDOWN}


@dataclass(frozen=True)
class Input:
    device: Callable[[str], Device]
    presses: Callable[[], Iterator[presses.Press]]


KEY = Input(keyboard, presses.of_key)
SINGLE_TOUCH = Input(single_touchscreen, lambda: presses.single_taps(presses.scattered()))
MULTITOUCH = Input(touchscreen, lambda: presses.multitouch_taps(presses.scattered()))


@dataclass(frozen=True, eq=False)
class Subject:
    name: str
    pids: list[int]
    device: Device
    answer: int
    input: Input = KEY
    forwards: bool = False
    is_peer: bool = False


Medians = dict[Subject, float]


class Delays(NamedTuple):
    """The subjects behind the delays to a clone and to a client."""

    key: Subject
    beside_held: Subject
    single_touch: Subject
    multitouch: Subject
    client: Subject
    relay: Subject
    single_touch_relay: Subject
    multitouch_relay: Subject
    tslib: Subject

    @staticmethod
    def start(programs: Programs) -> "Delays":
        return Delays(
            key=start_filter(programs, "keys", KEY),
            beside_held=hold_shift(start_filter(programs, "chords", KEY)),
            single_touch=start_filter(programs, "single touches", SINGLE_TOUCH),
            multitouch=start_filter(programs, "multitouch", MULTITOUCH),
            client=start_client(programs),
            relay=start_relay(programs, "relay", KEY),
            single_touch_relay=start_relay(programs, "single-touch relay", SINGLE_TOUCH),
            multitouch_relay=start_relay(programs, "multitouch relay", MULTITOUCH),
            tslib=start_peer("tslib", MULTITOUCH, programs.tslib),
        )

    def figures(self, times: Medians) -> list[Figure]:
        tslib = compare(times, "  tslib", self.tslib, self.multitouch_relay)
        return [
            compare(times, "Multitouch tap to clone", self.multitouch, self.multitouch_relay, tslib.value, aim=1.15),
            tslib,
            compare(times, "Single touch to clone", self.single_touch, self.single_touch_relay),
            compare(times, "Key to clone", self.key, self.relay, limit=1.2, aim=1.1),
            compare(times, "Key beside a held key to clone", self.beside_held, self.relay, limit=1.2, aim=1.1),
            compare(times, "Press to socket client", self.client, self.relay, limit=2),
        ]


class Others(NamedTuple):
    """The subjects that the quick part leaves out."""

    interception: Subject
    command: Subject
    triggerhappy: Subject

    @staticmethod
    def start(programs: Programs) -> "Others":
        interception = start_peer("interception-tools", KEY, programs.interception)
        return Others(interception, start_command(programs), start_triggerhappy(programs))

    def figures(self, times: Medians, relay: Subject) -> list[Figure]:
        return [
            compare(times, "Key to clone by interception-tools", self.interception, relay),
            compare(times, "Press to command", self.command, self.triggerhappy, limit=0.25),
        ]


def start_filter(programs: Programs, what: str, input: Input) -> Subject:
    device = input.device(what.replace(" ", "-"))
    buttons = {"button": BUTTON if input is KEY else TAPS}
    pids = programs.debounced({device: "filter"}, buttons, wakes=device if input is MULTITOUCH else None)
    return Subject(f"debounced filtering {what}", pids, device, device.open_clone(), input, forwards=True)


def hold_shift(subject: Subject) -> Subject:
    subject.device.send([(e.EV_KEY, e.KEY_LEFTSHIFT, 1)])
    take_answer(subject.answer)
    return subject


def start_client(programs: Programs) -> Subject:
    device = keyboard("client")
    pids = programs.debounced({device: "observe"}, {"button": BUTTON})
    client = socket.socket(socket.AF_UNIX)
    client.connect(str(programs.socket(device)))
    client.sendall(b'{"op": "subscribe", "events": ["accepted"]}\n')
    if not (reply := json.loads(take_answer(client.fileno())))["ok"]:
        raise RuntimeError(f"debounced refused to subscribe: {reply}")
    return Subject("debounced with a client", pids, device, client.detach())


def start_command(programs: Programs) -> Subject:
    device = keyboard("command")
    command, answer = programs.announcement(device.name)
    # On a loaded host the last command may not have been reaped yet, and a rejected press would never be answered.
    pids = programs.debounced({device: "observe"}, {"button": {**BUTTON, "run": command, "while_busy": "parallel"}})
    return Subject("debounced with a command", pids, device, answer)


def start_peer(name: str, input: Input, start: Callable[[Device], list[int]]) -> Subject:
    device = input.device(name)
    return Subject(name, start(device), device, device.open_clone(), input, forwards=True, is_peer=True)


def start_relay(programs: Programs, name: str, input: Input) -> Subject:
    return start_peer(name, input, lambda device: programs.relay(device, clone=input.device(name)))


def start_triggerhappy(programs: Programs) -> Subject:
    device = keyboard("triggerhappy")
    command, answer = programs.announcement(device.name)
    return Subject("triggerhappy", programs.triggerhappy(device, "KEY_F13", command), device, answer, is_peer=True)


def frames_file(subject: Subject, rounds: int) -> int:
    file = os.memfd_create("frames")
    frames = itertools.chain.from_iterable(itertools.islice(subject.input.presses(), rounds))
    os.pwrite(file, b"".join(map(packed, frames)), 0)
    return file


def medians(programs: Programs, subjects: list[Subject], count: int) -> Medians:
    """Of `count` presses each, in microseconds."""
    rounds = WARM_UP_PRESSES + count
    descriptors = {each: (each.device.descriptor, frames_file(each, rounds), each.answer) for each in subjects}
    arguments = [",".join(map(str, (*descriptors[each], int(each.forwards)))) for each in subjects]
    output = subprocess.check_output(
        [str(programs.tools / "press"), str(rounds), *arguments], pass_fds=[*itertools.chain(*descriptors.values())]
    )
    times: dict[Subject, list[float]] = {subject: [] for subject in subjects}
    for index, nanoseconds in map(bytes.split, output.splitlines()[WARM_UP_PRESSES * len(subjects) :]):
        times[subjects[int(index)]].append(int(nanoseconds) / 1000)
    return {subject: statistics.median(each) for subject, each in times.items()}


def compare(
    times: Medians, what: str, own: Subject, other: Subject, limit: float | None = None, aim: float | None = None
) -> Figure:
    return ratio(f"{what} against {other.name}, median", times[own], times[other], "us", limit, aim)
