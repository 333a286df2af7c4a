import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

# Hosts commonly give up on a call after a minute.
PATIENCE = 25


def waited(look: Callable[[], T], until: Callable[[T], bool]) -> T:
    """What `look` gives once the worker has done its part, or as it stands when patience ends.

    Call it outside any write, since the worker needs the project's lock.
    """
    deadline, pause = time.monotonic() + PATIENCE, 0.05
    while not until(value := look()) and time.monotonic() < deadline:
        _rest(pause)
        pause = min(pause * 1.5, 2)
    return value


def _rest(seconds: float) -> None:
    from django.db import close_old_connections

    # Waiting callers must not use up the pool that the worker draws on.
    close_old_connections()
    time.sleep(seconds)
