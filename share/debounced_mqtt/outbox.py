"""What waits for the broker.

A write to a stalled broker cannot be taken back, and would be delivered when it wakes. So everything waits here until
the broker has just answered a probe. A press that is old by then is dropped, and of a state only the newest goes.
"""

import logging
import time
from collections import deque

from .broker import Broker, Publication

FRESH_SECONDS = 2.0
log = logging.getLogger(__name__)


class Outbox:
    def __init__(self, broker: Broker) -> None:
        self._broker = broker
        self._presses: deque[tuple[float, Publication]] = deque()
        # What the broker retains, as far as this connection has seen.
        self._retained: dict[str, str] = {}
        self._dropped = 0

    def start_connection(self) -> None:
        """The broker may have lost what it retained."""
        self._retained.clear()

    def note_retained(self, publication: Publication) -> None:
        # What this connection has published is newer.
        self._retained.setdefault(publication.topic, publication.payload)

    def add_press(self, moment: float, publication: Publication) -> None:
        """`moment` is on the monotonic clock, which the daemon shares."""
        if self._broker.is_connected:
            self._presses.append((moment, publication))
        else:
            self._count_drop()
        self.drop_old_presses()

    def drop_old_presses(self) -> None:
        while self._presses and time.monotonic() - self._presses[0][0] > FRESH_SECONDS:
            self._presses.popleft()
            self._count_drop()

    def send_presses(self) -> None:
        self.drop_old_presses()
        while self._presses:
            self._send(self._presses.popleft()[1])
        if self._dropped:
            log.warning("presses dropped: %d", self._dropped)
            self._dropped = 0

    def retains(self, topic: str, payload: str) -> bool:
        return self._retained.get(topic) == payload

    def retain(self, topic: str, payload: str) -> None:
        if not self.retains(topic, payload):
            self._send(Publication(topic, payload, is_retained=True))

    def retain_only(self, messages: dict[str, str]) -> None:
        for topic in [topic for topic in self._retained if topic not in messages]:
            self._broker.publish(Publication(topic, "", is_retained=True))
            del self._retained[topic]
        for topic, payload in messages.items():
            self.retain(topic, payload)

    def _send(self, publication: Publication) -> None:
        self._broker.publish(publication)
        if publication.is_retained:
            self._retained[publication.topic] = publication.payload

    def _count_drop(self) -> None:
        if not self._dropped:
            log.warning("dropping presses that cannot reach the broker in time")
        self._dropped += 1
