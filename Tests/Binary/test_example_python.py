"""The Python and Swift clients and their examples, against the real daemon."""

import runpy
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from support.examples import EXAMPLES, example, lines, running
from support.faults import in_background
from support.program import ROOT, buttons, run
from support.stored import stored_events
from support.wait import wait_for

LIBRARY = runpy.run_path(str(ROOT / "clients/python/debounced_client.py"))
PRINT_EVENTS = """
from debounced_client import Client
for event in Client(["a"], ack=True).events():
    if event["event"] == "accepted":
        print(event["seq"], *(mark for mark in ("resent", "unfinished") if mark in event), flush=True)
        input()
"""


@contextmanager
def python(daemon, output, *arguments):
    env = {"DEBOUNCED_SOCKET": str(daemon.socket), "PYTHONPATH": str(ROOT / "clients/python")}
    # -S leaves out all but the standard library.
    command = [sys.executable, "-S", *arguments]
    with output.open("a") as file, running(*command, env=env, stdin=subprocess.PIPE, stdout=file, bufsize=0) as app:
        yield app


def pay_app(daemon, output):
    return python(daemon, output, EXAMPLES / "python/pay.py")


def press_when_ready(client, button):
    wait_for(lambda: client.button(button)["ready"], "the app to subscribe")
    return client.ok("trigger", button=button)["seq"]


@pytest.mark.parametrize(("answer", "outcome"), [(b"y\n", "ok"), (b"n\n", "failed")])
def test_the_app_waits_for_the_daemon_and_acknowledges_a_payment(daemon, folder, answer, outcome):
    with pay_app(daemon, folder / "output") as app:
        client = daemon.start(example("checkout.yaml"))
        client.ok("subscribe")
        seq = press_when_ready(client, "pay")
        assert client.trigger("pay") == "busy"
        app.stdin.write(answer)
        assert client.event("finished", of=seq)["outcome"] == outcome


def test_an_app_killed_in_a_payment_leaves_the_button_blocked_and_finishes_it_later(daemon, folder):
    client, output = daemon.start(example("checkout.yaml")), folder / "output"
    client.ok("subscribe")
    with pay_app(daemon, output):
        seq = press_when_ready(client, "pay")
        (question,) = lines(output, 1)
    wait_for(lambda: client.trigger("pay") == "no-listener", "the app to be missed")
    assert client.trigger("receipt") == "sibling"

    with pay_app(daemon, output) as app:
        assert lines(output, 2) == [question, question]
        assert client.trigger("pay") == "busy"
        app.stdin.write(b"y\n")
        assert client.event("finished", of=seq)["outcome"] == "ok"
        assert f"-{press_when_ready(client, 'pay')}?" in lines(output, 3)[2]


def test_an_answer_from_before_a_restart_does_not_end_a_new_payment(daemon, folder):
    def begin_payment():
        client = daemon.start(example("checkout.yaml").replace("durable: true", "durable: false"))
        instance = client.ok("subscribe", ack=True)["instance"]
        client.ok("reset", button="pay")
        return client, {"instance": instance, "seq": press_when_ready(client, "pay")}

    _, old = begin_payment()
    daemon.stop()
    client, new = begin_payment()
    assert old["seq"] < new["seq"]
    app = LIBRARY["Client"](path=str(daemon.socket))
    assert not app.done(old)
    assert client.trigger("pay") == "busy"
    assert app.done(new)
    assert not app.done(new)


@pytest.mark.parametrize(
    ("history", "later_events", "mark"), [("{}", 0, "resent"), ('"off"', 0, "resent"), ('"off"', 1100, "unfinished")]
)
def test_the_app_catches_up_with_what_happened_while_it_was_away(daemon, folder, history, later_events, mark):
    config = buttons(a={"ack": "forever"}, noise={}).replace("{", f'{{"history": {history},', 1)
    output = folder / "output"
    client = daemon.start(config)
    with python(daemon, output, "-c", PRINT_EVENTS) as app:
        press_when_ready(client, "a")
        lines(output, 1)
        # The app now waits for its input, so it cannot reconnect before the press.
        daemon.stop()
        client = daemon.start(config)
        client.ok("reset", button="a")
        seq = client.ok("trigger", button="a", force=True)["seq"]
        for _ in range(later_events):
            client.trigger("noise")
        app.stdin.write(b"\n" * 3)
        assert lines(output, 2)[1] == f"{seq} {mark}"
        client.ok("done", of=seq)
        live = press_when_ready(client, "a")
        assert lines(output, 3)[2:] == [str(live)]


@pytest.mark.parametrize("app_dies_too", [False, True])
def test_a_payment_outlasts_a_kill_of_the_daemon_and_is_finished_once(daemon, folder, app_dies_too):
    config, output = example("checkout.yaml"), folder / "output"
    client = daemon.start(config)
    with ExitStack() as apps:
        app = apps.enter_context(pay_app(daemon, output))
        instance, seq = client.ok("status")["instance"], press_when_ready(client, "pay")
        questions = lines(output, 1)
        if app_dies_too:
            apps.close()
        daemon.stop(signal.SIGKILL)
        client = daemon.start(config)
        client.ok("subscribe")
        assert client.trigger("receipt") == "sibling"
        if app_dies_too:
            app = apps.enter_context(pay_app(daemon, output))
            questions *= 2
        app.stdin.write(b"y\n")
        assert client.event("finished", instance=instance, of=seq)["outcome"] == "ok"
        later = f"{client.ok('status')['instance']}-{press_when_ready(client, 'pay')}"
        assert lines(output, len(questions) + 1) == [*questions, f"Approve order {later}? [y/n]"]
    daemon.stop()
    assert [(end["instance"], end["of"]) for end in stored_events(daemon.state, "finished")] == [(instance, seq)]


def test_open_work_comes_once_however_often_the_daemon_is_killed_and_cancelled_work_never(daemon):
    config = buttons(kept={"ack": "forever", "durable": True}, lost={"ack": "forever"}, end={})
    client = daemon.start(config)
    client.ok("trigger", button="kept", force=True)
    events = LIBRARY["Client"](ack=True, path=str(daemon.socket)).events()
    assert next(events).items() >= {"button": "kept", "unfinished": True}.items()
    # While it is connected, it would get the next acceptance live.
    daemon.stop()
    client = daemon.start(config)
    for _ in range(2):
        client.ok("trigger", button="lost", force=True)
        client.ok("reset", button="lost")
        daemon.stop()
        daemon.start(config)
        daemon.stop(signal.SIGKILL)
        client = daemon.start(config)
    client.trigger("end")
    assert next(event for event in events if event["event"] == "accepted")["button"] == "end"


def test_a_watcher_gets_the_presses_of_a_run_that_it_never_reached(daemon):
    config = buttons(a={})
    client = daemon.start(config)
    events = LIBRARY["Client"](path=str(daemon.socket)).events()
    with in_background(lambda: client.trigger("a")):
        next(events)
    presses = []
    for _ in range(2):
        daemon.stop()
        client = daemon.start(config)
        presses.append((client.ok("status")["instance"], client.ok("trigger", button="a")["seq"]))
    accepted = ((event["instance"], event["seq"]) for event in events if event["event"] == "accepted")
    later = (press for press in accepted if press[0] in dict(presses))
    assert [next(later), next(later)] == presses


def test_a_misspelt_button_is_an_error_and_not_a_wait(daemon):
    daemon.start(example("checkout.yaml"))
    with pytest.raises(LIBRARY["Refused"], match="pya"):
        next(LIBRARY["Client"](["pya"], path=str(daemon.socket)).events())


def test_the_client_gives_the_state_and_sends_requests_through_a_restart(daemon):
    config, seen = buttons(a={"enabled": False}, b={}), []
    daemon.start(config)
    client = LIBRARY["Client"](path=str(daemon.socket))
    assert client.request("trigger", button="b")["verdict"] == "accepted"
    daemon.stop()
    daemon.start(config)
    with pytest.raises(LIBRARY["Refused"]):
        client.request("reset", button="c")

    def on_connect(follower):
        seen.append(follower.buttons["a"]["reason"])
        follower.request("enable", button="a")

    follower = LIBRARY["Client"](["a"], path=str(daemon.socket), on_connect=on_connect)
    assert next(follower.events())["event"] == "state"
    assert seen == ["disabled"] and follower.buttons["a"] == {"button": "a", "ready": True}


def test_the_python_package_installs(folder):
    source = shutil.copytree(ROOT / "clients/python", folder / "source")
    options = "--no-index", "--no-build-isolation", "--target", folder / "site"
    run(sys.executable, "-m", "pip", "install", *options, source, timeout=60)
    assert (folder / "site/debounced_client.py").is_file()


@pytest.mark.skipif(not (ROOT / ".build/debug/pay-example").exists(), reason="`make test-swift` builds it")
def test_the_swift_example_takes_an_open_payment_through_a_crash(daemon, folder):
    config, output = example("checkout.yaml"), folder / "out"
    client = daemon.start(config)
    options = {"env": {"DEBOUNCED_SOCKET": str(daemon.socket)}, "stdin": subprocess.PIPE, "bufsize": 0}
    with output.open("w") as file, running(ROOT / ".build/debug/pay-example", stdout=file, **options) as app:
        wait_for(lambda: client.trigger("pay") == "accepted", "the app")
        lines(output, 1)
        daemon.stop(signal.SIGKILL)
        app.stdin.write(b"n\n")
        daemon.start(config)
        assert daemon.subscribe_from_start().event("finished")["outcome"] == "failed"
    assert len([line for line in lines(output, 1) if line.startswith("Approve")]) == 1
