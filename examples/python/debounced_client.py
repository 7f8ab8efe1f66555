"""A client for debounced's socket that outlasts restarts of either side. Copy this file beside your app."""

import json
import logging
import os
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

Message = dict[str, Any]

RETRY_SECONDS = 0.25
log = logging.getLogger("debounced")


class Refused(Exception):
    """The daemon refused a request. `code` is its `error`, such as "not-found"."""

    def __init__(self, reply: Message) -> None:
        super().__init__(reply["message"])
        self.code: str = reply["error"]


class Client:
    """Follows some buttons, or all. With `ack`, the app promises to call `done` for each acceptance."""

    def __init__(self, buttons: Sequence[str] = (), *, ack: bool = False, path: str | None = None) -> None:
        self._buttons = list(buttons)
        self._ack = ack
        self._path = path or os.environ.get("DEBOUNCED_SOCKET") or "/run/debounced/socket"
        self._instance: str | None = None
        self._seq = 0

    def events(self) -> Iterator[Message]:
        """Yields each event once, for ever, with the daemon's `instance` added.

        With `ack`, work that an earlier run of the app left open comes first, as acceptances marked `unfinished`.
        """
        while True:
            try:
                with closing(_Connection(self._path)) as connection:
                    for event in self._subscribe(connection):
                        self._seq = max(self._seq, event["seq"])
                        yield event | {"instance": self._instance}
            except ConnectionError as error:
                log.warning("reconnecting: %s", error)
                time.sleep(RETRY_SECONDS)

    def done(self, accepted: Message, *, ok: bool = True) -> bool:
        """Ends an acceptance's work. False if it was already over: timed out, reset, or lost in a restart."""
        while True:
            try:
                # A connection of its own, so that any thread may call this.
                with closing(_Connection(self._path)) as connection:
                    # A restarted daemon counts from 1 again, so the same seq may be another customer's.
                    if connection.request("status")["instance"] != accepted["instance"]:
                        return False
                    connection.request("done", of=accepted["seq"], ok=ok)
                    return True
            except ConnectionError:
                time.sleep(RETRY_SECONDS)
            except Refused as refusal:
                if refusal.code != "not-found":
                    raise
                return False

    def _subscribe(self, connection: "_Connection") -> Iterator[Message]:
        status = connection.request("status")
        is_first = self._instance is None
        if status["instance"] != self._instance:
            # A new app wants no old presses, but a running one wants all that a restarted daemon has seen.
            self._seq = status["seq"] if is_first else 0
        since = self._seq
        only = {"buttons": self._buttons} if self._buttons else {}
        reply = connection.request("subscribe", ack=self._ack, since=since, instance=status["instance"], **only)
        self._instance = status["instance"]
        if missed := reply.get("missed", 0):
            log.warning("%d events are too old to be resent", missed)
        if self._ack:
            yield from self._unfinished(status, range(0 if is_first else since + 1, since + missed + 1))
        while True:
            yield connection.receive()

    def _unfinished(self, status: Message, unseen: range) -> Iterator[Message]:
        for button in status["buttons"]:
            if self._buttons and button["button"] not in self._buttons:
                continue
            for action in button["actions"]:
                names = {"button": button["button"], "action": action["action"]}
                for seq in action.get("work", []):
                    if seq in unseen:
                        yield {"event": "accepted", "seq": seq, **names, "unfinished": True}


class _Connection:
    def __init__(self, path: str) -> None:
        """Waits for the daemon to be there. A lack of permission is raised, since waiting would not mend it."""
        self._socket = socket.socket(socket.AF_UNIX)
        is_reported = False
        while True:
            try:
                self._socket.connect(path)
                break
            except (FileNotFoundError, ConnectionRefusedError):
                if not is_reported:
                    log.warning("waiting for the daemon at %s", path)
                is_reported = True
                time.sleep(RETRY_SECONDS)
        self._lines = self._socket.makefile("rb")

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def request(self, op: str, **fields: object) -> Message:
        """Only before subscribing: until then, the next line is always the reply."""
        self._socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        reply = self.receive()
        if not reply["ok"]:
            raise Refused(reply)
        return reply

    def receive(self) -> Message:
        line = self._lines.readline()
        # A client that is dropped for its backlog may get half a line.
        if not line.endswith(b"\n"):
            raise ConnectionResetError("the daemon closed the connection")
        message: Message = json.loads(line)
        return message
