#!/usr/bin/python3
"""Stands between one WebSocket of websocketd and the daemon, and lets through only what the kiosk's page needs."""

import argparse
import json
import os
import pwd
import socket
import sys
import threading
from pathlib import Path

NEEDED = ("subscribe", "status", "done", "place")
LONGEST_REQUEST = 65536


def peer_uid() -> int | None:
    """Any local program can reach the port and claim any origin, but the kernel knows whose connection it is."""
    loopback = f"{int.from_bytes(socket.inet_aton('127.0.0.1'), sys.byteorder):08X}"
    if os.environ["REMOTE_ADDR"] != "127.0.0.1":
        return None
    ends = [f"{loopback}:{int(os.environ[name]):04X}" for name in ("REMOTE_PORT", "SERVER_PORT")]
    rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
    # A socket that its program has closed shows as root's, so only an established one counts.
    return next((int(row[7]) for row in rows if row[1:4] == [*ends, "01"]), None)


def checked(line: bytes) -> bytes | None:
    """The request is written afresh, so that the daemon cannot read it in another way."""
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return json.dumps(request).encode() + b"\n" if isinstance(request, dict) and request.get("op") in NEEDED else None


def pass_requests(daemon: socket.socket) -> None:
    try:
        while (line := sys.stdin.buffer.readline(LONGEST_REQUEST)) and (request := checked(line)):
            daemon.sendall(request)
        if line:
            print(f"closed a connection that asked for more than {', '.join(NEEDED)}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--user", required=True, help="who runs the browser")
    parser.add_argument("--socket", default="/run/debounced/socket")
    given = parser.parse_args()
    try:
        if peer_uid() != pwd.getpwnam(given.user).pw_uid:
            sys.exit(f"refused a connection that is not from the user {given.user}")
        daemon = socket.socket(socket.AF_UNIX)
        daemon.connect(given.socket)
        threading.Thread(target=pass_requests, args=(daemon,), daemon=True).start()
        for line in daemon.makefile("rb"):
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
    except (KeyError, OSError) as error:
        print(error, file=sys.stderr, flush=True)
    # The other thread holds the input, which an orderly exit would wait for.
    os._exit(0)


if __name__ == "__main__":
    main()
