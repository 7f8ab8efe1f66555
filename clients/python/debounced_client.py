"""A client for debounced's socket that outlasts restarts of either side."""

import json
import logging
import os
import socket
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

Message = dict[str, Any]
# An acceptance's `instance` and `seq`.
Work = tuple[str, int]

RETRY_SECONDS = 0.25
STATE_FIELDS = ("button", "ready", "reason", "armed")
log = logging.getLogger("debounced")


class Refused(Exception):
    """The daemon refused a request. `code` is its `error`, such as "not-found"."""

    def __init__(self, reply: Message) -> None:
        super().__init__(reply["message"])
        self.code: str = reply["error"]


class Client:
    """Follows some buttons, or all. With `ack`, the app promises to call `done` for each acceptance.

    `on_connect` is called once `buttons` and `scene` are known, and again after each reconnection.
    """

    def __init__(
        self,
        buttons: Sequence[str] = (),
        *,
        ack: bool = False,
        path: str | None = None,
        on_connect: Callable[["Client"], None] | None = None,
    ) -> None:
        # Each button's `ready`, and its `reason` if it is not, as of the last event that `events` has given.
        self.buttons: dict[str, Message] = {}
        self.scene: str | None = None
        self._on_connect = on_connect
        # A `lock` or a `place` lasts as long as this does.
        self._requests: Connection | None = None
        self._turn = threading.Lock()
        self._buttons = list(buttons)
        self._ack = ack
        self._path = path or os.environ.get("DEBOUNCED_SOCKET") or "/run/debounced/socket"
        self._instance: str | None = None
        # For each run of the daemon, the last seq that has been taken in.
        self._seen: dict[str, int] = {}
        self._backlog: deque[Message] = deque()
        # Answers that the daemon could not store, and so may ask for again.
        self._unsaved: dict[Work, bool] = {}

    def events(self) -> Iterator[Message]:
        """Yields each event once, for ever. Its `instance` is the daemon's, or for `finished` the acceptance's.

        With `ack`, work that an earlier run of the app left open comes first, as acceptances marked `unfinished`.
        """
        while True:
            try:
                with closing(_wait_for_daemon(self._path)) as connection:
                    instance = self._catch_up(connection)
                    if self._on_connect:
                        self._on_connect(self)
                    while self._backlog:
                        yield self._note(self._backlog.popleft())
                    while True:
                        event = connection.receive()
                        self._seen[instance] = event["seq"]
                        yield self._note({"instance": instance} | event)
            except ConnectionError as error:
                log.warning("reconnecting: %s", error)
                time.sleep(RETRY_SECONDS)

    def request(self, op: str, **fields: object) -> Message:
        """Sends any request but `subscribe`, from any thread. Raises `Refused`, or `OSError` if the daemon is away.

        Nothing is kept for later, since a `trigger` would then act long after it was meant.
        """
        with self._turn:
            if self._requests and self._requests.has_closed():
                self._requests.close()
                self._requests = None
            self._requests = self._requests or Connection(self._path)
            return self._requests.request(op, **fields)

    def status(self) -> Message:
        return self.request("status")

    def done(self, accepted: Message, *, ok: bool = True) -> bool:
        """Ends an acceptance's work. False if it was already over: ended, timed out or reset."""
        return self._answer(_work(accepted), ok)

    def _note(self, event: Message) -> Message:
        """What is resent is older than the reply to `subscribe`."""
        if event["event"] == "state" and "resent" not in event:
            self.buttons[event["button"]] = {name: event[name] for name in STATE_FIELDS if name in event}
        elif event["event"] == "scene" and "resent" not in event:
            self.scene = event["scene"]
        return event

    def _answer(self, work: Work, ok: bool) -> bool:
        while True:
            try:
                # A connection of its own, so that any thread may call this.
                with closing(_wait_for_daemon(self._path)) as connection:
                    if not connection.request("done", instance=work[0], of=work[1], ok=ok).get("saved", True):
                        self._unsaved[work] = ok
                    return True
            except ConnectionError:
                time.sleep(RETRY_SECONDS)
            except Refused as refusal:
                if refusal.code != "not-found":
                    raise
                return False

    def _catch_up(self, connection: "Connection") -> str:
        """Subscribes, and returns the daemon's instance. If the connection drops halfway, nothing is taken in."""
        reply = self._subscribe(connection)
        if missed := reply.get("missed", 0):
            log.warning("%d events are too old to be resent", missed)
        instance: str = reply["instance"]
        # What is resent comes before the next reply.
        connection.request("status")
        events = [{"instance": instance} | event for event in connection.events_before_reply]
        unfinished = {_work(event): event for event in reply.get("unfinished", [])}
        if self._ack:
            events = self._with_open_work(events, unfinished, instance)

        self._backlog += events
        live = (event["seq"] for event in connection.events_before_reply if "resent" not in event)
        for run, seq in *unfinished, (instance, max(live, default=reply["seq"])):
            self._seen[run] = max(seq, self._seen.get(run, 0))
        self._instance, self.scene = instance, reply["scene"]
        self.buttons = {entry["button"]: entry for entry in reply["buttons"]}
        for work in unfinished.keys() & self._unsaved.copy().keys():
            self._answer(work, self._unsaved.pop(work))
        return instance

    def _subscribe(self, connection: "Connection") -> Message:
        """A new app wants no old presses, but a running one wants all that it has missed."""
        wanted: Message = {"ack": self._ack} | ({"buttons": self._buttons} if self._buttons else {})
        if self._instance is None:
            return connection.request("subscribe", **wanted)
        reply = connection.request("subscribe", **wanted, instance=self._instance, since=self._seen[self._instance])
        if "missed" not in reply:
            # The history does not know that run, but the daemon still has the events of its own.
            reply = connection.request("subscribe", **wanted, instance=reply["instance"], since=0)
            connection.events_before_reply.clear()
        return reply

    def _with_open_work(self, events: list[Message], unfinished: dict[Work, Message], instance: str) -> list[Message]:
        """Adds what is open and was not resent. Drops an earlier run's acceptances that nobody waits for any more."""
        resent = {_work(event) for event in events if event["event"] == "accepted"}
        unseen = [work for work in unfinished if work not in resent and work[1] > self._seen.get(work[0], 0)]
        return [unfinished[work] | {"unfinished": True} for work in unseen] + [
            event
            for event in events
            if event["event"] != "accepted" or event["instance"] == instance or _work(event) in unfinished
        ]


def _work(accepted: Message) -> Work:
    return accepted["instance"], accepted["seq"]


def _wait_for_daemon(path: str) -> "Connection":
    """A lack of permission is raised, since waiting would not mend it."""
    is_reported = False
    while True:
        try:
            return Connection(path)
        except (FileNotFoundError, ConnectionRefusedError):
            if not is_reported:
                log.warning("waiting for the daemon at %s", path)
            is_reported = True
            time.sleep(RETRY_SECONDS)


class Connection:
    """One connection. An app with a loop of its own can `select` on its `socket`, and then call `receive_some`."""

    def __init__(self, path: str, timeout: float | None = None) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(timeout)
        try:
            self.socket.connect(path)
        except OSError:
            self.socket.close()
            raise
        self.events_before_reply: list[Message] = []
        self._half_line = b""
        self._messages: deque[Message] = deque()

    def close(self) -> None:
        self.socket.close()

    def has_closed(self) -> bool:
        try:
            return not self.socket.recv(1, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except OSError as error:
            return not isinstance(error, BlockingIOError)

    def send(self, op: str, **fields: object) -> None:
        self.socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")

    def request(self, op: str, **fields: object) -> Message:
        self.send(op, **fields)
        while "event" in (reply := self.receive()):
            self.events_before_reply.append(reply)
        if not reply["ok"]:
            raise Refused(reply)
        return reply

    def receive(self) -> Message:
        while not self._messages:
            self._messages += self.receive_some()
        return self._messages.popleft()

    def receive_some(self) -> list[Message]:
        """Reads once. A client that is dropped for its backlog may get half a line, which is never given."""
        if not (data := self.socket.recv(1 << 16)):
            raise ConnectionResetError("the daemon closed the connection")
        *lines, self._half_line = (self._half_line + data).split(b"\n")
        messages = [json.loads(line) for line in lines]
        if not all(isinstance(message, dict) for message in messages):
            raise ValueError("it does not speak debounced's protocol")
        return messages
