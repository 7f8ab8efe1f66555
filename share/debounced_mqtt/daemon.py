"""The connection to the daemon."""

import json
import logging
import socket
from collections import deque
from typing import Any

from .retry import Retry

Message = dict[str, Any]
SEND_SECONDS = 2.0
log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, path: str) -> None:
        self.socket: socket.socket | None = None
        self._path = path
        # A press just after a restart must still be fresh when the bridge is back.
        self._retry = Retry(f"the daemon at {path}", longest_pause=0.5)
        self._unread = bytearray()
        self._unanswered: deque[str] = deque()
        self._has_answered = False

    def connect_if_due(self) -> bool:
        """True if this made a new connection."""
        if self.socket or not self._retry.is_due:
            return False
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(SEND_SECONDS)
        try:
            self.socket.connect(self._path)
        except PermissionError as error:
            self._drop(f"{error}; the socket is for the group debounced")
        except OSError as error:
            self._drop(str(error))
        return self.socket is not None

    def awaits(self, *ops: str) -> bool:
        return all(op in self._unanswered for op in ops)

    def request(self, op: str, **fields: object) -> None:
        if not self.socket:
            return
        self._unanswered.append(op)
        try:
            self.socket.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        except OSError as error:
            self._drop(str(error))

    def receive(self) -> list[Message]:
        """Events, and replies with their request's `op`. Call it when the socket is readable."""
        if not self.socket:
            return []
        try:
            if not (data := self.socket.recv(1 << 16)):
                raise ConnectionError("it closed the connection")
            self._unread += data
            *lines, self._unread = self._unread.split(b"\n")
            return [message for line in lines if (message := self._understand(json.loads(line)))]
        except (OSError, ValueError) as error:
            self._drop(str(error))
            return []

    def _understand(self, message: object) -> Message | None:
        if not isinstance(message, dict):
            raise ValueError("it does not speak debounced's protocol")
        if "event" in message:
            return message
        op = self._unanswered.popleft() if self._unanswered else None
        if not message.get("ok"):
            if op not in ("enable", "disable"):
                raise ConnectionError(message.get("message", "it refused a request"))
            log.warning("%s was refused: %s", op, message.get("message"))
            return None
        if not self._has_answered:
            self._has_answered = True
            self._retry.succeeded()
        return message | {"op": op}

    def _drop(self, problem: str) -> None:
        if self.socket:
            self.socket.close()
        self.socket, self._has_answered = None, False
        self._unread.clear()
        self._unanswered.clear()
        self._retry.failed(problem)
