"""Waiting for a subject, with a limit."""

import os
import select
import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE = 30

Value = TypeVar("Value")


def wait_for(find: Callable[[], Value | None], what: str) -> Value:
    """Returns the first true value of `find()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.1)
    return value


def take_answer(descriptor: int) -> bytes:
    if not select.select([descriptor], [], [], PATIENCE)[0]:
        raise TimeoutError(f"nothing came from {os.readlink(f'/proc/self/fd/{descriptor}')}")
    return os.read(descriptor, 4096)
