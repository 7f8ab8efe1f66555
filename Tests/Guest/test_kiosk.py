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
buttons: {pay: {control: Pay, until_gone: 1h}, taps: {region: anywhere}}
"""
RULE = Path("/run/udev/rules.d/69-rotation.rules")
PAGE = f"--app=file://{quote(str(APPS))}/order.html#" + quote('{"pay": [68, 70, 28, 22]}')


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
        r'"pay".* pay$', subprocess.run(["debounced", "controls"], capture_output=True, text=True).stdout, re.I | re.M
    )


def pay_twice(glass, place):
    """An emulated browser answers late, so the finger stays until it has, and a touch that it missed is made again."""

    def is_accepted():
        glass.play(press(*place, length=700))
        return client.button("pay")["counts"]["accepted"] > accepted

    with closing(Client(SOCKET)) as client:
        client.ok("reset", button="pay")
        accepted = client.button("pay")["counts"]["accepted"]
        wait_for(is_accepted, "Pay to be recognised", SLOW)
        rejected = client.button("pay")["counts"]["rejected"].get("busy", 0)
        glass.play(press(*place, start=1000, length=100))
        wait_for(lambda: client.button("pay")["counts"]["rejected"].get("busy", 0) > rejected, "busy")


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
            for matrix, place in ("1 0 0 0 1 0", (82, 81)), ("0 -1 1 1 0 0", (81, 18)):
                RULE.parent.mkdir(parents=True, exist_ok=True)
                RULE.write_text(f'ATTRS{{name}}=="Test glass", ENV{{LIBINPUT_CALIBRATION_MATRIX}}="{matrix}"\n')
                run("udevadm", "control", "--reload")
                glass, clicks = Glass(), app.lines().count("click pay")
                wait_for(glass.is_grabbed, "the grab", SLOW)
                pay_twice(glass, place)
                wait_for(lambda clicks=clicks: app.lines().count("click pay") > clicks, "the click")
                glass.unplug()
    RULE.unlink()
