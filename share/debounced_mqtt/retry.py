"""When to try a connection again, and what to log about it."""

import logging
import time

FIRST_PAUSE = 0.25
log = logging.getLogger(__name__)


class Retry:
    def __init__(self, peer: str, longest_pause: float) -> None:
        self._longest_pause = longest_pause
        self._peer = peer
        self._pause = FIRST_PAUSE
        self._next_try = 0.0
        self._problem: str | None = None

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_try

    def succeeded(self) -> None:
        log.info("connected to %s", self._peer)
        self._pause, self._problem = FIRST_PAUSE, None

    def failed(self, problem: str) -> None:
        if problem != self._problem:
            log.warning("no connection to %s: %s", self._peer, problem)
        self._problem = problem
        self._next_try = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, self._longest_pause)
