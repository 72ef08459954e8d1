import os
import signal
import subprocess
import threading

from ..stopping import Stopped


class Children:
    """Runs one program at a time, and passes on a request to stop so that it can save first."""

    def __init__(self, lock: int) -> None:
        self._lock = lock
        self._child: subprocess.Popen[bytes] | None = None
        self._is_stopping = False
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stop())

    def run(self, command: list[str]) -> int:
        # It shares the run's lock, so that no second trainer starts even if this launcher is killed.
        self._child = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[self._lock])
        status = self._child.wait()
        self._child = None
        if self._is_stopping:
            raise Stopped
        return status

    def _stop(self) -> None:
        self._is_stopping = True
        if self._child is None:
            raise Stopped
        self._child.terminate()


def stop_when_input_ends() -> None:
    """The pipe closes however its other end dies."""

    def watch() -> None:
        while os.read(0, 1024):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
