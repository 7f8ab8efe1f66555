"""An order screen on a real display server, which tells what it is given. For the guest only."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from urllib.parse import quote

from support.examples import running
from support.program import ROOT, run
from support.wait import SLOW, wait_for

APPS = ROOT / "Tests/Desktop/apps"

# As x, y, width and height in percent. The second row lies under the rectangles of examples/rectangles.yaml.
CONTROLS = {"done": (0, 0, 100, 8), "item": (4, 11, 34, 16), "list": (42, 10, 24, 58)}
CONTROLS |= {"1": (4, 30, 11, 15), "2": (15, 30, 11, 15), "more": (82, 50, 14, 14), "pay": (68, 70, 28, 22)}

XORG = "Xorg -displayfd 1 -noreset -novtswitch -sharevts -nolisten tcp -extension GLX -s 0 -nocursor"
# What an emulated CPU cannot afford is off. Nothing here changes how touches are recognised.
CHROMIUM = """/usr/lib/chromium/chromium --no-sandbox --no-zygote --disable-gpu --disable-software-rasterizer
    --single-process --js-flags=--jitless --no-first-run --disable-background-networking --disable-hang-monitor
    --disable-component-update --disable-extensions --disable-sync --disable-smooth-scrolling --no-proxy-server
    --ipc-connection-timeout=300 --user-data-dir=/run/chromium --enable-logging=stderr
    --kiosk --window-position=0,0 --window-size=1024,768"""
GTK = ["/usr/bin/python3", APPS / "order.py", json.dumps(CONTROLS)]
GTK_SETTINGS = {"NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local"}


class App:
    """It says `ready`, `click NAME`, `menu`, `zoom FACTOR`, `scroll PIXELS` at rest, and `done FIFTH` of that bar."""

    LINE = re.compile(r"app: ([\w .-]+);")

    def __init__(self, process, output):
        self._process, self._output = process, output

    def lines(self):
        return self.LINE.findall(self._output.read_text(errors="replace"))

    def wait_until_ready(self):
        deadline = time.monotonic() + SLOW
        while "ready" not in self.lines():
            may_come = self._process.poll() is None and time.monotonic() < deadline
            assert may_come, f"the app did not start:\n{self._output.read_text()}"
            time.sleep(0.2)
        # The first thread takes the input. If it waited for those that draw, it would merge a finger's samples.
        os.setpriority(os.PRIO_PROCESS, self._process.pid, 0)


@contextlib.contextmanager
def showing(folder, *command, env):
    output = folder / "app.log"
    with output.open("w") as file, running(*command, env=env, stdout=file, stderr=subprocess.STDOUT) as process:
        yield App(process, output)


@contextlib.contextmanager
def xorg(*options):
    with running(
        *XORG.split(), *options, "-config", APPS / "xorg.conf", stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as server:
        number = server.stdout.readline()
        assert number, "Xorg did not start"
        yield {"DISPLAY": f":{int(number)}"}


@contextlib.contextmanager
def chromium_on_xorg(folder):
    page = f"--app=file://{quote(str(APPS))}/order.html#{quote(json.dumps(CONTROLS))}"
    # As root, it would put its drawing ahead of Xorg and the daemon.
    humbly = ["nice", "-n", "15", "setpriv", "--bounding-set=-sys_nice"]
    with xorg() as display, showing(folder, *humbly, *CHROMIUM.split(), page, env=display) as app:
        yield app


@contextlib.contextmanager
def gtk_under_cage(folder):
    run("modprobe", "virtio-gpu")
    wait_for(Path("/dev/dri/card0").exists, "the display")
    home = folder / "home"
    home.mkdir(mode=0o700)
    shutil.chown(home, "nobody")
    env = GTK_SETTINGS | {"HOME": home, "XDG_RUNTIME_DIR": home, "WLR_RENDERER": "pixman", "GDK_BACKEND": "wayland"}
    # cage refuses root.
    as_nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    with running("seatd", "-u", "nobody", env={"SEATD_VTBOUND": "0"}, stderr=subprocess.DEVNULL):
        wait_for(Path("/run/seatd.sock").exists, "seatd")
        with showing(folder, *as_nobody, "cage", "--", *GTK, env=env) as app:
            yield app


DESKTOPS = {"chromium": chromium_on_xorg, "cage": gtk_under_cage}
