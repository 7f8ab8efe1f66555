"""The daemon's side of the helper's socket. Tests/Kiosk has the real helper with real apps."""

import json
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest

from support import evemu
from support.examples import running
from support.program import BINARY, needs_root, write
from support.wait import PATIENCE, wait_for

CONFIG = """
devices: {screen: {kind: touchscreen, access: filter}}
buttons: {pay: {control: Pay, until_gone: 1h, durable: DURABLE}, taps: {region: anywhere}}
"""
PLAIN = CONFIG.replace("DURABLE", "false")
PAY = {"identity": 1, "area": [0.4, 0.4, 0.6, 0.6], "isKey": False, "matches": [{"label": "Pay"}]}


@contextmanager
def helper(daemon):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(PATIENCE)
        connection.connect(f"{daemon.socket}.desktop")
        with connection.makefile("rw", buffering=1) as stream:
            yield stream


def receive(stream, kind):
    return next(message[kind] for message in map(json.loads, stream) if kind in message)


def send(stream, **message):
    print(json.dumps(message), file=stream, flush=True)


def test_status_why_and_the_metrics_say_what_to_do_without_a_helper(daemon):
    daemon.start(PLAIN)
    for command in ["status"], ["why", "pay"]:
        assert "sudo debounced desktop --install USER" in daemon.cli(*command).stdout
    assert 'debounced_controls_seen{sight="no-helper"} 0' in daemon.cli("status", "--prometheus").stdout


@pytest.mark.parametrize("durable", ["false", "true"])
def test_pay_stays_blocked_at_its_place_through_a_crash_until_it_is_gone(daemon, folder, durable):
    config, tap = CONFIG.replace("DURABLE", durable), write(folder / "tap.evemu", evemu.touchscreen((1500, 500, 500)))
    client = daemon.start(config, "--input", tap)
    with helper(daemon) as stream:
        send(stream, answer={"ticket": receive(stream, "look")["ticket"], "_1": PAY})
        while not receive(stream, "watch")["_0"]:
            pass
    assert client.ok("subscribe", ack=True)["unfinished"] == []
    daemon.stop(signal.SIGKILL)
    daemon.start(config, "--input", tap)
    client = daemon.subscribe()
    assert client.event("rejected", button="pay")["reason"] == "busy"
    with helper(daemon) as stream:
        (wait,) = receive(stream, "watch")["_0"]
        send(stream, sighting={"work": wait["work"], "_1": {"shown": {}}})
        assert client.event("finished")["outcome"] == "ok"


def test_a_second_helper_is_turned_away_and_nonsense_ends_the_first(daemon):
    daemon.start(PLAIN)
    with helper(daemon) as first:
        assert receive(first, "patterns")["_0"] == [{"label": "Pay"}]
        with helper(daemon) as second:
            assert "connected already" in receive(second, "refusal")["_0"]
        print("{]", file=first, flush=True)
        daemon.wait_for_log("helper has gone")


@needs_root
def test_only_the_user_that_was_set_up_may_be_the_helper(daemon, folder):
    folder.chmod(0o755)
    client, log = daemon.start(PLAIN), folder / "helper.log"
    as_nobody = "setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "--reset-env", "/proc/self/fd/0"
    with (
        log.open("w") as file,
        BINARY.open("rb") as program,
        running(
            *as_nobody, "desktop", "--socket", daemon.socket, stdin=program, stdout=subprocess.DEVNULL, stderr=file
        ),
    ):
        wait_for(lambda: "desktop_user may be the helper" in log.read_text(), "the refusal")
        for line, sight in ("desktop_user: nobody", "no-bus"), ("", "no-helper"):
            write(daemon.config, PLAIN + line)
            client.ok("reload")
            wait_for(lambda sight=sight: client.ok("status")["controls"]["sight"] == sight, sight)
