"""Ways to make life hard for a daemon."""

import os
import resource
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from support.client import Client
from support.processes import process_status
from support.wait import wait_for

# A command that writes as much as the log takes from one.
NOISY = "yes 0123456789012345678901234567890123456789 | head -c 60000"


def scaled(count):
    """A soak's count, times SOAK_SCALE."""
    return max(1, round(count * float(os.environ.get("SOAK_SCALE") or 1)))


@contextmanager
def stopped(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        threads = os.listdir(f"/proc/{pid}/task")
        wait_for(lambda: all(process_status(each).get("State", "T")[0] == "T" for each in threads), f"{pid} to stop")
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


@contextmanager
def no_descriptors(pid, spare=0):
    """The process can open only `spare` more."""
    used = set(map(int, os.listdir(f"/proc/{pid}/fd")))
    free = [number for number in range(max(used) + spare + 2) if number not in used]
    limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (free[spare], limits[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)


def assert_no_spin(subject, seconds):
    before = subject.cpu_seconds()
    time.sleep(seconds)
    assert subject.cpu_seconds() - before < seconds / 4


@contextmanager
def log_reader(daemon):
    """Gives a process to stop, which stands between the daemon and its log, and the options for `Daemon.start`."""
    with (
        daemon.config.with_name("log").open("a") as log,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log) as reader,
    ):
        try:
            yield reader.pid, {"preexec_fn": lambda: os.dup2(reader.stdin.fileno(), 2)}
        finally:
            reader.kill()


def run_to_end(client, button):
    """Triggers the button and returns its `finished` event. The client must have subscribed to those."""
    reply = client.ok("trigger", button=button)
    assert reply["verdict"] == "accepted", reply
    return client.event("finished", of=reply["seq"])


def overfill_log(daemon):
    """Needs a button `noisy` that runs NOISY. It comes to more than the pipe and the daemon's backlog hold."""
    with closing(Client(daemon.socket)) as client:
        client.ok("subscribe", events=["finished"])
        for _ in range(12):
            assert run_to_end(client, "noisy")["outcome"] == "ok"


@contextmanager
def in_background(step):
    """Calls `step` over and over during the block, and fails with it."""
    is_over = threading.Event()

    def repeat():
        step()
        while not is_over.is_set():
            step()

    with ThreadPoolExecutor(1) as pool:
        repeating = pool.submit(repeat)
        try:
            yield
        finally:
            is_over.set()
        repeating.result()


def reload_good_and_bad(subject, client, count):
    """Good configurations take turns with bad ones. Each good one changes the button `changing`."""
    client.ok("subscribe", events=["reload"])
    for index in range(count):
        is_good = index % 2 == 0
        good = subject.config(changing={"key": "KEY_C", "cooldown": f"{index + 1}ms"})
        bad = good[: len(good) // 2] if index % 4 == 1 else good.replace("KEY_C", "KEY_NONESUCH")
        subject.daemon.config.write_text(good if is_good else bad)
        if index % 3:
            assert client.request("reload")["ok"] is is_good
        else:
            os.kill(subject.pid, signal.SIGHUP)
        assert client.event("reload")["ok"] is is_good
