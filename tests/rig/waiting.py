"""Waiting for a condition, which holds on a busy machine where a fixed sleep does not."""

import time
from typing import Callable, Optional, TypeVar

T = TypeVar("T")
TIMEOUT = 180.0


def wait_for(condition: Callable[[], Optional[T]], what: str, timeout: float = TIMEOUT) -> T:
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:.0f} s for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return result
