"""The installed service and a real key: no edit, restart or bad disk frees an open payment."""

import contextlib

from support.client import Client
from support.ext4 import ext4, fail, fill
from support.program import run, summary
from support.service import CONFIG_FILE, SOCKET, STATE, clear_state, crash
from support.uinput import Keyboard
from support.wait import wait_for

CONFIG = "devices: {keys: {name: Test keyboard}}\nbuttons: {%s: {key: KEY_A, ack: forever, cooldown: 0}}\n"


@contextlib.contextmanager
def app():
    with contextlib.closing(Client(SOCKET)) as client:
        client.unfinished = client.ok("subscribe", ack=True)["unfinished"]
        wait_for(client.device_names, "the keyboard")
        yield client


def test_an_open_payment_outlasts_an_edit_a_restart_and_a_bad_disk(installed, plug, folder):
    def assert_blocked(button):
        with app() as client:
            keyboard.press()
            assert summary(client.verdicts(1)) == [(button, "busy")]
            assert [(one["button"], one["seq"]) for one in client.unfinished] == [(button, seq)]
            return client.ok("status")

    keyboard = plug(Keyboard)
    clear_state()
    CONFIG_FILE.write_text(CONFIG % "pay")
    try:
        with ext4(folder / "image", STATE):
            run("systemctl", "start", "debounced")
            with app() as client:
                keyboard.press()
                seq = client.event("accepted")["seq"]

            CONFIG_FILE.write_text(CONFIG % "buy")
            run("systemctl", "reload", "debounced")
            assert_blocked("buy")
            CONFIG_FILE.write_text(CONFIG % "order")
            run("systemctl", "restart", "debounced")
            assert_blocked("order")
            CONFIG_FILE.write_text("buttons: {order: {key: KEY_A, akc: forever}}")
            crash()
            assert assert_blocked("order")["files"]["reload_failed"]

            run("systemctl", "stop", "debounced")
            fill(STATE)
            run("systemctl", "start", "debounced")
            assert assert_blocked("order")["storage"]["state"] == "failing"
            (STATE / "filler").unlink()
            with app() as client:
                wait_for(lambda: client.ok("status")["storage"]["state"] == "ok", "the state to be saved again")
            fail(STATE)
            crash()
            assert assert_blocked("order")["storage"]["state"] == "failing"

            with app() as client:
                client.ok("done", of=seq)
                keyboard.press()
                assert client.event("accepted")["seq"] > seq
    finally:
        run("systemctl", "stop", "debounced")
        print(run("journalctl", "--no-pager", "-n", "60", "-u", "debounced").stdout)


def test_the_service_stops_before_the_network(installed):
    assert "network.target" in run("systemctl", "show", "--value", "-p", "After", "debounced").stdout.split()
