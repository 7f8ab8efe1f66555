"""The helper and real apps, under Tests/tools/in-desktop. The clone's touches reach them as a mouse's clicks."""

import http.server
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support import evemu
from support.examples import running
from support.program import BINARY, debounced, run, write
from support.wait import SLOW, wait_for

APPS = Path(__file__).with_name("apps")
CONFIG = """
devices: {screen: {kind: touchscreen, access: filter}}
buttons: {pay: {control: Pay, until_gone: 30s}, refund: {control: Refund}, taps: {region: anywhere}}
"""
ONE, TWO, MAIN = (195, 455), (390, 455), (781, 846)
CHROMIUM = "chromium --no-sandbox --test-type --disable-gpu --no-first-run --disable-background-networking --kiosk"


@contextmanager
def served(log, page):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(page.read_bytes())

        def do_POST(self):
            with log.open("a") as file:
                print(self.path[1:], file=file)
            self.send_response(204)
            self.end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class App:
    def __init__(self, process, log):
        self.process, self._log = process, log

    def clicks(self):
        time.sleep(0.5)
        return self._log.read_text().split()


@pytest.fixture
def page():
    """The file, a label that shows once it has loaded, and the query."""
    return APPS / "page.html", "Checkout", ""


@pytest.fixture(params=os.environ.get("APPS", "chromium").split())
def app(request, folder, page):
    log, profile = write(folder / "clicks", ""), folder / "profile"
    profile.mkdir()
    # So that Firefox reaches for no other host, and shows no notice over the page.
    settings = {
        "network.proxy.type": 1,
        "datareporting.policy.dataSubmissionEnabled": False,
        "termsofuse.bypassNotification": True,
    }
    settings |= {
        f"network.proxy.{kind}{part}": value
        for kind in ("http", "ssl")
        for part, value in (("", "127.0.0.1"), ("_port", 1))
    }
    write(
        profile / "user.js", "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings.items())
    )
    debounced("desktop", "--switch-on")
    with served(log, page[0]) as url:
        command = {
            "chromium": [
                *CHROMIUM.split(),
                "--window-position=0,0",
                "--window-size=1024,768",
                "--password-store=basic",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                f"--user-data-dir={profile}",
                f"--app={url}{page[2]}",
            ],
            "firefox": ["firefox-esr", "--profile", profile, "--kiosk", "--width", "1024", "--height", "768", url],
        }.get(request.param, [sys.executable, APPS / "window.py", request.param, log])
        process = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL)
        try:
            wait_for(
                lambda: page[1] in subprocess.run([BINARY, "controls"], capture_output=True, text=True).stdout,
                "it",
                SLOW,
            )
            yield App(process, log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@pytest.fixture
def helper(daemon, folder):
    with (
        (folder / "helper.log").open("w") as log,
        running(BINARY, "desktop", "--socket", daemon.socket, stderr=log) as process,
    ):
        yield process
        process.kill()


def touch(daemon, folder, taps, interruptions=()):
    """Plays the taps, and calls each of the (millisecond, function) on the way. It returns a client of the daemon."""
    clone = folder / "clone"
    recording = write(folder / "taps.evemu", evemu.touchscreen(*((ms, *place) for ms, place in taps)))
    client = daemon.start(CONFIG, "--input", recording, "--output", clone)
    start, place, line, pending = time.monotonic(), {}, "", list(interruptions)
    with clone.open() as frames:
        while (now := (time.monotonic() - start) * 1000) < taps[-1][0] + 500:
            if pending and pending[0][0] <= now:
                pending.pop(0)[1]()
            if not (line := line + frames.readline()).endswith("\n"):
                time.sleep(0.002)
                continue
            if found := re.match(r"E: \S+ (0001|0003) (\w+) (\d+)", line):
                place[found[2]] = int(found[3])
            elif line.startswith("E:") and (is_down := place.pop("014a", None)) is not None:
                pixel = place["0000"] * 1024 // 1000, place["0001"] * 768 // 1000
                run("xdotool", "mousemove", *map(str, pixel), "mousedown" if is_down else "mouseup", "1")
            line = ""
    return client


def test_a_pin_pad_a_replaced_control_and_pay_hold(daemon, folder, app, helper):
    pin = [(2000 + 250 * index, key) for index, key in enumerate([ONE, ONE, TWO, TWO])]
    client = touch(daemon, folder, [*pin, (4000, MAIN), (4680, MAIN), (6500, MAIN), (8500, MAIN)])
    assert app.clicks() == ["1", "1", "2", "2", "Checkout", "Pay"]
    assert client.button("pay")["counts"] == {"accepted": 1, "rejected": {"cooldown": 1, "busy": 1}}
    assert client.ok("status")["controls"] | {"late": 0} == {"sight": "seen", "unseen": ["refund"], "late": 0}
    assert "refund has not been seen since the start" in daemon.cli("why", "refund").stdout
    assert re.search(r'button +"Pay" .* pay\n', debounced("controls", "--config", daemon.config).stdout)
    daemon.stop()
    written = [path.read_bytes() for path in [folder / "helper.log", *daemon.state.iterdir()]] + [daemon.log().encode()]
    assert not [text for text in written if b"Checkout" in text]


def test_learn_prints_the_control(folder, app):
    recording = write(folder / "tap.evemu", evemu.touchscreen((100, *MAIN)))
    said = debounced("learn", "--input", recording, "--config", write(folder / "old.yaml", "devices: {}")).stdout
    assert "  checkout:\n" in said and "control: Checkout\n" in said


@pytest.mark.parametrize("victim", ["stopped helper", "killed helper", "stopped app"])
def test_the_screen_stays_alive_and_pay_stays_blocked(daemon, folder, app, helper, victim):
    def strike():
        if victim == "stopped app":
            os.killpg(app.process.pid, signal.SIGSTOP)
        else:
            helper.send_signal(signal.SIGKILL if victim == "killed helper" else signal.SIGSTOP)

    client = touch(
        daemon, folder, [(1500, MAIN), (3500, MAIN), (4500, ONE), (6000, MAIN), (6600, TWO)], [(4500, strike)]
    )
    assert client.button("pay")["counts"] == {"accepted": 1, "rejected": {"busy": 1}}
    assert client.button("taps")["counts"]["accepted"] == 3
    assert len(re.findall(r" 0001 014a 0001", (folder / "clone").read_text())) == 4


def test_an_idle_helper_is_small_and_does_not_run(daemon, folder, app, helper):
    def switches():
        texts = [path.read_text() for path in Path(f"/proc/{helper.pid}/task").glob("*/status")]
        return {re.search(r"^Pid:.*", text, re.M)[0]: re.findall(r"ctxt_switches:\s+(\d+)", text) for text in texts}

    def is_idle():
        before = switches()
        time.sleep(3)
        return switches() == before

    touch(daemon, folder, [(1000, ONE)])
    wait_for(is_idle, "the helper to rest", SLOW)
    memory = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{helper.pid}/status").read_text())
    assert int(memory[1]) < 8000


@pytest.mark.parametrize("app", ["chromium"], indirect=True)
@pytest.mark.parametrize("page", [(APPS.with_name("tickets") / "app.html", "Help", "?till")])
def test_a_box_that_is_drawn_again_ten_times_a_second_is_found_with_its_id(app):
    def is_found(index):
        controls = json.loads(debounced("controls", "--json", "--at", f"78,{82 + index % 6}").stdout)["controls"]
        return [(control["label"], "id" in control) for control in controls] == [("Buy tickets", True)]

    # A machine that stalls may see the page change under every look.
    assert sum(map(is_found, range(100))) >= 98
