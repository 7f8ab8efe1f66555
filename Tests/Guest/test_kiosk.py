"""From end to end: the package, the one set-up command, a uinput screen, and Chromium on Xorg."""

import os
import re
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import quote

import pytest

from support.apps import APPS, CHROMIUM, showing, xorg
from support.client import Client
from support.gestures import press
from support.hand import Glass
from support.package import dpkg
from support.program import run
from support.service import CONFIG_FILE, SOCKET
from support.wait import SLOW, wait_for

CONFIG = """
devices: {screen: {name: Test glass, access: filter}}
buttons: {pay: {control: {id: pay}, until_gone: 1h}, taps: {region: anywhere}}
"""
PAY = (82, 81)
RULE = Path("/run/udev/rules.d/69-rotation.rules")
PAGE = f"--app=file://{quote(str(APPS))}/order.html#" + quote('{"list": [0, 0, 9, 9], "pay": [68, 70, 28, 22]}')


@contextmanager
def logged_in(user):
    uid = run("id", "-u", user).stdout.strip()
    run("systemctl", "start", f"user@{uid}", timeout=SLOW)
    try:
        yield {"XDG_RUNTIME_DIR": f"/run/user/{uid}", "DBUS_SESSION_BUS_ADDRESS": f"unix:path=/run/user/{uid}/bus"}
    finally:
        run("systemctl", "stop", f"user@{uid}", timeout=SLOW)


def sees_pay():
    return re.search(
        r"^button .* pay$",
        subprocess.run(["debounced", "controls"], capture_output=True, text=True).stdout,
        re.I | re.M,
    )


def clicks_of(glass, app, place, turn):
    """Tap, and then tap the bar at the top, whose line shows that the app has dealt with the first tap."""
    seen = len(app.lines())
    glass.play(press(*turn(*place), start=1000, length=300))

    def is_done():
        glass.play(press(*turn(50, 4), start=2000, length=100))
        return "done 2" in app.lines()[seen:]

    wait_for(is_done, "the app", SLOW)
    return app.lines()[seen:].count("click pay")


def pay_twice(glass, app, turn):
    """An emulated browser may answer too late, so a first tap that was not recognised is made again."""

    def is_paid():
        client.ok("reset", button="pay")
        return clicks_of(glass, app, PAY, turn) == 1 and client.button("pay").get("reason") == "busy"

    with closing(Client(SOCKET)) as client:
        wait_for(is_paid, "Pay to be recognised", SLOW)
        rejected = client.button("pay")["counts"]["rejected"].get("busy", 0)
        assert clicks_of(glass, app, PAY, turn) == 0
        assert client.button("pay")["counts"]["rejected"]["busy"] == rejected + 1


def test_pay_is_guarded_on_an_upright_and_on_a_rotated_screen(package, folder):
    if not Path("/usr/bin/Xorg").exists():
        pytest.skip("Xorg is not installed")
    dpkg("--install", package)
    CONFIG_FILE.write_text(CONFIG)
    run("useradd", "--create-home", "--home-dir", "/run/kiosk", "kiosk")
    run("debounced", "desktop", "--install", "kiosk", timeout=SLOW)
    os.chmod(folder, 0o755)
    as_kiosk = "nice", "-n", "5", "setpriv", "--reuid=kiosk", "--regid=kiosk", "--init-groups"
    browser = CHROMIUM.replace("/run/chromium", "/run/kiosk/chromium").split()
    with logged_in("kiosk") as session, xorg("-ac") as display:
        env = session | display | {"HOME": "/run/kiosk"}
        with showing(folder, *as_kiosk, *browser, PAGE, env=env) as app:
            app.wait_until_ready()
            wait_for(sees_pay, "Pay", SLOW)
            for matrix, turn in ("1 0 0 0 1 0", lambda x, y: (x, y)), ("0 -1 1 1 0 0", lambda x, y: (y, 100 - x)):
                RULE.parent.mkdir(parents=True, exist_ok=True)
                RULE.write_text(f'ATTRS{{name}}=="Test glass", ENV{{LIBINPUT_CALIBRATION_MATRIX}}="{matrix}"\n')
                run("udevadm", "control", "--reload")
                glass = Glass()
                wait_for(glass.is_grabbed, "the grab", SLOW)
                pay_twice(glass, app, turn)
                glass.unplug()
    RULE.unlink()
