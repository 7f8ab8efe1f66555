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

import presses
from devices import Device, keyboard, packed, touchscreen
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


class Times(NamedTuple):
    """In microseconds."""

    median: float
    p99: float


Timings = dict[Subject, Times]


def short_paths(programs: Programs, count: int) -> Iterator[Figure]:
    """The delays to a clone and to a client."""
    key, relay = start_filter(programs, "keys", KEY), start_relay(programs, "relay", KEY)
    tap, tap_relay = start_filter(programs, "multitouch", MULTITOUCH), start_relay(programs, "tap relay", MULTITOUCH)
    tslib = start_peer("tslib", MULTITOUCH, programs.tslib)
    interception, client = start_peer("interception-tools", KEY, programs.interception), start_client(programs)
    times = timings(programs, [key, relay, tap, tap_relay, tslib, interception, client], count)
    for name, own, bare, peer, limit, aim in (
        ("Multitouch tap to clone", tap, tap_relay, tslib, 1.6, 1.3),
        ("Key to clone", key, relay, interception, 1.35, 1.2),
    ):
        yield compare(times, name, own, bare, limit, aim)
        yield ratio("  its 99th percentile against its median", times[own].p99, times[own].median, "us", limit=2)
        yield compare(times, f"  {peer.name}", peer, bare)
    basis = f"99th percentile {times[client].p99:.0f} us"
    yield Figure("Press to socket client, median", round(times[client].median), " us", limit=300, basis=basis)


def start_filter(programs: Programs, what: str, input: Input) -> Subject:
    device = input.device(what.replace(" ", "-"))
    buttons = {"button": BUTTON if input is KEY else TAPS}
    pids = programs.debounced(
        {device: "filter", bystander(device): "observe"}, buttons, wakes=device if input is MULTITOUCH else None
    )
    return Subject(f"debounced filtering {what}", pids, device, device.open_clone(), input, forwards=True)


def bystander(device: Device) -> Device:
    """With a second device, the daemon must also look whether that has an older frame."""
    return keyboard(f"beside-{device.name}")


def start_client(programs: Programs) -> Subject:
    device = keyboard("client")
    pids = programs.debounced({device: "observe", bystander(device): "observe"}, {"button": BUTTON})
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


def timings(programs: Programs, subjects: list[Subject], count: int) -> Timings:
    """Of `count` presses each."""
    rounds = WARM_UP_PRESSES + count
    descriptors = {each: (each.device.descriptor, frames_file(each, rounds), each.answer) for each in subjects}
    arguments = [",".join(map(str, (*descriptors[each], int(each.forwards)))) for each in subjects]
    output = subprocess.check_output(
        [str(programs.tools / "press"), str(rounds), *arguments], pass_fds=[*itertools.chain(*descriptors.values())]
    )
    times: dict[Subject, list[float]] = {subject: [] for subject in subjects}
    for index, nanoseconds in map(bytes.split, output.splitlines()[WARM_UP_PRESSES * len(subjects) :]):
        times[subjects[int(index)]].append(int(nanoseconds) / 1000)
    return {
        subject: Times(statistics.median(each), statistics.quantiles(each, n=100)[-1])
        for subject, each in times.items()
    }


def compare(
    times: Timings, what: str, own: Subject, other: Subject, limit: float | None = None, aim: float | None = None
) -> Figure:
    return ratio(f"{what} against {other.name}, median", times[own].median, times[other].median, "us", limit, aim)
