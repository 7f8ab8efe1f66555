"""The connection to the daemon."""

import logging
import socket
from collections import deque

from debounced_client import Connection, Message

from .retry import Retry

SEND_SECONDS = 2.0
log = logging.getLogger(__name__)


class Daemon:
    def __init__(self, path: str) -> None:
        self._connection: Connection | None = None
        self._path = path
        # A press just after a restart must still be fresh when the bridge is back.
        self._retry = Retry(f"the daemon at {path}", longest_pause=0.5)
        self._unanswered: deque[str] = deque()
        self._has_answered = False

    @property
    def socket(self) -> socket.socket | None:
        return self._connection.socket if self._connection else None

    def connect_if_due(self) -> bool:
        """True if this made a new connection."""
        if self.socket or not self._retry.is_due:
            return False
        try:
            self._connection = Connection(self._path, SEND_SECONDS)
        except PermissionError as error:
            self._drop(f"{error}; the socket is for the group debounced")
        except OSError as error:
            self._drop(str(error))
        return self.socket is not None

    def awaits(self, *ops: str) -> bool:
        return all(op in self._unanswered for op in ops)

    def request(self, op: str, **fields: object) -> None:
        if not self._connection:
            return
        self._unanswered.append(op)
        try:
            self._connection.send(op, **fields)
        except OSError as error:
            self._drop(str(error))

    def receive(self) -> list[Message]:
        """Events, and replies with their request's `op`. Call it when the socket is readable."""
        if not self._connection:
            return []
        try:
            return [message for each in self._connection.receive_some() if (message := self._understand(each))]
        except (OSError, ValueError) as error:
            self._drop(str(error))
            return []

    def _understand(self, message: Message) -> Message | None:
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
        if self._connection:
            self._connection.close()
        self._connection, self._has_answered = None, False
        self._unanswered.clear()
        self._retry.failed(problem)
