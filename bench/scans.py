"""Long scans beside programs that hog the CPU, with and without debounced. For the guest only."""

import os
import struct
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import events as e
from devices import Device, keyboard, packed
from figures import Figure
from programs import Programs

SCANS, LENGTH, HOGS = 20, 200, 12
KEY_1, KEY_ENTER = 2, 28
SECONDS_A_KEY, SECONDS_BETWEEN = 0.001, 0.8
EVENT = struct.Struct("16xHHi")


def code(number: int) -> list[int]:
    return [KEY_1 + (number + index * index) % 10 for index in range(LENGTH)] + [KEY_ENTER]


def scan(device: Device, keys: list[int]) -> None:
    start = time.monotonic()
    for index, key in enumerate(keys):
        time.sleep(max(0, start + index * SECONDS_A_KEY - time.monotonic()))
        os.write(
            device.descriptor, b"".join(packed([(e.EV_MSC, e.MSC_SCAN, key), (e.EV_KEY, key, down)]) for down in (1, 0))
        )


def codes_in(copy: Path) -> list[list[int]]:
    """What the app would take for codes: the keys up to each Enter."""
    codes: list[list[int]] = [[]]
    for kind, key, value in EVENT.iter_unpack(copy.read_bytes()):
        if (kind, value) == (e.EV_KEY, 1):
            codes[-1].append(key)
            codes += [[]] * (key == KEY_ENTER)
    return codes[:-1]


def measure(programs: Programs) -> Iterator[Figure]:
    plain, filtered = keyboard("plain", scan_codes=True), keyboard("filtered", scan_codes=True)
    programs.debounced({filtered: "filter"}, {"item": {"code": "any"}}, entry={"scanner": True})
    copies = {device: programs.folder / f"{device.name}.app" for device in (plain, filtered)}
    for device, node in (plain, os.open(plain.node, os.O_RDONLY)), (filtered, filtered.open_clone()):
        subprocess.Popen(["cat"], stdin=node, stdout=copies[device].open("wb"))
    time.sleep(1)
    for _ in range(HOGS):
        subprocess.Popen([programs.tools / "hog"])
    # A scanner is hardware, and waits for no CPU.
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(50))
    sent = [code(number) for number in range(SCANS)]
    for keys in sent:
        scan(plain, keys)
        scan(filtered, keys)
        time.sleep(SECONDS_BETWEEN - LENGTH * SECONDS_A_KEY)
    time.sleep(1)
    got = {device: codes_in(copy) for device, copy in copies.items()}
    whole = {device: sum(keys in sent for keys in codes) for device, codes in got.items()}
    name = f"Scans of {LENGTH} characters beside {HOGS} hogs"
    basis = f"of {SCANS}; with no daemon, {SCANS - whole[plain]} lost and {len(got[plain]) - whole[plain]} wrong"
    yield Figure(f"{name}, not whole at the app", SCANS - whole[filtered], limit=SCANS - whole[plain], basis=basis)
    yield Figure(f"{name}, wrong at the app", len(got[filtered]) - whole[filtered], limit=0)
