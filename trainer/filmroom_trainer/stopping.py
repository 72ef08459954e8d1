"""A request to stop ends a run at once, except while its state is half changed."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(BaseException):
    pass


class StopSignal:
    def __init__(self) -> None:
        self._is_held = False
        self._is_wanted = False

    def listen(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self.request())

    def request(self) -> None:
        is_first = not self._is_wanted
        self._is_wanted = True
        if is_first and not self._is_held:
            raise Stopped

    @contextmanager
    def held(self) -> Iterator[None]:
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False
        if self._is_wanted:
            raise Stopped
