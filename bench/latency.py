"""The time from a press to a clone, a socket client or a command."""

import json
import socket
import statistics
import subprocess
from dataclasses import dataclass
from typing import NamedTuple

from devices import Device, keyboard, single_touchscreen
from events import BTN_TOUCH, KEY_F13
from figures import Figure, ratio
from programs import Programs
from waiting import take_answer

WARM_UP_PRESSES, PRESSES = 15, 300

# The default guards, but for a cooldown that is over by the next round.
BUTTON = {"key": "KEY_F13", "cooldown": "40ms"}


@dataclass(frozen=True)
class Subject:
    name: str
    pids: list[int]
    device: Device
    answer: int
    forwards: bool = False
    is_peer: bool = False
    key: int = KEY_F13


class Subjects(NamedTuple):
    filter: Subject
    touch: Subject
    client: Subject
    command: Subject
    relay: Subject
    interception: Subject
    triggerhappy: Subject


def start(programs: Programs) -> Subjects:
    own = start_filter, start_touch, start_client, start_command
    peers = start_relay, start_interception, start_triggerhappy
    return Subjects(*(starter(programs) for starter in (*own, *peers)))


def start_filter(programs: Programs) -> Subject:
    device = keyboard("filter")
    pids = programs.debounced({device: "filter"}, {"button": BUTTON})
    return Subject("debounced filtering", pids, device, device.open_clone(), forwards=True)


def start_touch(programs: Programs) -> Subject:
    device = single_touchscreen("touch")
    pids = programs.debounced({device: "filter"}, {"button": {"region": "anywhere", "cooldown": BUTTON["cooldown"]}})
    return Subject("debounced filtering touches", pids, device, device.open_clone(), forwards=True, key=BTN_TOUCH)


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


def start_relay(programs: Programs) -> Subject:
    device = keyboard("relay")
    pids = programs.relay(device, clone=keyboard(device.name))
    return Subject("relay", pids, device, device.open_clone(), forwards=True, is_peer=True)


def start_interception(programs: Programs) -> Subject:
    device = keyboard("interception")
    pids = programs.interception(device)
    return Subject("interception-tools", pids, device, device.open_clone(), forwards=True, is_peer=True)


def start_triggerhappy(programs: Programs) -> Subject:
    device = keyboard("triggerhappy")
    command, answer = programs.announcement(device.name)
    return Subject("triggerhappy", programs.triggerhappy(device, "KEY_F13", command), device, answer, is_peer=True)


def microseconds(programs: Programs, subjects: Subjects) -> dict[str, list[float]]:
    """The time of each press, by subject."""
    arguments = [f"{each.device.descriptor},{each.key},{each.answer},{each.forwards:d}" for each in subjects]
    output = subprocess.check_output(
        [str(programs.tools / "press"), str(WARM_UP_PRESSES + PRESSES), *arguments],
        pass_fds=[descriptor for subject in subjects for descriptor in (subject.device.descriptor, subject.answer)],
    )
    times: dict[str, list[float]] = {subject.name: [] for subject in subjects}
    for index, nanoseconds in map(bytes.split, output.splitlines()[WARM_UP_PRESSES * len(subjects) :]):
        times[subjects[int(index)].name].append(int(nanoseconds) / 1000)
    return times


def measure(programs: Programs, subjects: Subjects) -> list[Figure]:
    times = microseconds(programs, subjects)

    def compare(what: str, own: Subject, other: Subject, percentile: int, limit: float | None = None) -> Figure:
        first, second = (statistics.quantiles(times[each.name], n=100)[percentile - 1] for each in (own, other))
        statistic = "median" if percentile == 50 else f"{percentile}th percentile"
        return ratio(f"{what} against {other.name}, {statistic}", first, second, "us", limit)

    return [
        compare("Press to clone", subjects.filter, subjects.relay, 50, limit=1.2),
        compare("  interception-tools", subjects.interception, subjects.relay, 50),
        compare("Press to clone", subjects.filter, subjects.relay, 99, limit=2),
        compare("  interception-tools", subjects.interception, subjects.relay, 99),
        compare("Touch to clone", subjects.touch, subjects.relay, 50),
        compare("Press to socket client", subjects.client, subjects.relay, 50, limit=2.5),
        compare("Press to command", subjects.command, subjects.triggerhappy, 50, limit=0.25),
    ]
