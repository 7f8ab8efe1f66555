"""controls.py BINARY FIGURES: from a landing to its verdict, with the helper and Chromium. It needs a desktop."""

import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure, append

TAPS, PERIOD_MS, LEAD_IN_MS = 100, 150, 2000
CONFIG = (
    "devices: {screen: {access: filter}}\nbuttons: {tile: {control: 'Tile *', cooldown: 0}, rest: {region: anywhere}}"
)
CHROMIUM = "chromium --no-sandbox --test-type --disable-gpu --no-first-run --disable-background-networking --kiosk"
HEADER = """# EVEMU 1.3
N: Bench screen
I: 0003 1209 0002 0001
P: 02 00 00 00 00 00 00 00
B: 00 0b 00 00 00 00 00 00 00
"""


def recording() -> str:
    keys = (1 << 0x14A).to_bytes(48, "little")
    text = HEADER + "".join(f"B: 01 {keys[start : start + 8].hex(' ')}\n" for start in range(0, 48, 8))
    text += "B: 03 03 00 00 00 00 00 00 00\nA: 00 0 999 0 0 0\nA: 01 0 999 0 0 0\n"
    events = [(0, 0, 0, 0)]
    for tap in range(TAPS):
        at = LEAD_IN_MS + tap * PERIOD_MS
        events += [(at, 3, 0, 50 + tap * 311 % 900), (at, 3, 1, 50 + tap * 173 % 800), (at, 1, 0x14A, 1), (at, 0, 0, 0)]
        events += [(at + 70, 1, 0x14A, 0), (at + 70, 0, 0, 0)]
    return text + "".join(f"E: {ms / 1000:.6f} {kind:04x} {code:04x} {value:04d}\n" for ms, kind, code, value in events)


def measure(binary: str, tiles: int, folder: Path) -> Iterator[Figure]:
    buttons = "".join(f"<button style='width: 10%; height: 60px'>Tile {number}</button>" for number in range(tiles))
    for name, text in ("page.html", f"<body style='margin: 0'>{buttons}"), ("c.yaml", CONFIG), ("taps", recording()):
        (folder / name).write_text(text)
    env = os.environ | {"DEBOUNCED_SOCKET": str(folder / "socket"), "ACCESSIBILITY_ENABLED": "1"}

    def start(*command: object) -> subprocess.Popen[bytes]:
        return subprocess.Popen(list(map(str, command)), env=env, cwd=folder, stderr=subprocess.DEVNULL)

    browser = start(
        *CHROMIUM.split(),
        "--window-position=0,0",
        "--window-size=1024,768",
        f"--user-data-dir={folder}/profile",
        f"--app=file://{folder}/page.html",
    )
    helper = start(binary, "desktop")
    while b"Tile" not in subprocess.run([binary, "controls"], capture_output=True).stdout:
        time.sleep(0.5)
    time.sleep(3)
    daemon = start(binary, "run", "--config", "c.yaml", "--state-dir", "state", "--input", "taps", "--output", "clone")
    time.sleep((LEAD_IN_MS + TAPS * PERIOD_MS) / 1000 + 1)
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(folder / "socket"))
        client.sendall(b'{"op":"status"}\n')
        late = json.loads(client.makefile().readline())["controls"]["late"]
    status = dict(
        line.split(":") for line in Path(f"/proc/{helper.pid}/status").read_text().splitlines() if line.startswith("Vm")
    )
    for process in daemon, helper, browser:
        process.terminate()
        process.wait()
    downs = [
        float(line.split()[1]) * 1000
        for line in (folder / "clone").read_text().splitlines()
        if line.endswith("014a 0001")
    ]
    delays = sorted((down - LEAD_IN_MS) % PERIOD_MS for down in downs)
    yield Figure(f"Landing to verdict among {tiles:,} tiles, median", statistics.median(delays), " ms", limit=50)
    yield Figure(
        "  99th percentile", delays[int(0.99 * (len(delays) - 1))], " ms", limit=50, basis=f"{late} of {TAPS} late"
    )
    yield Figure("  The helper's resident memory", int(status["VmHWM"].split()[0]) / 1000, " MB", limit=20)


if __name__ == "__main__":
    for count in 200, 2000:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            append(measure(sys.argv[1], count, Path(scratch)), Path(sys.argv[2]))
