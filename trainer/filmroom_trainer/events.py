"""How a run speaks to Filmroom: one marked line of JSON, among whatever else is printed.

`run.py` imports this before any package is installed, so it needs only the standard library.
"""

import json
import os
import sys
from pathlib import Path


class RunError(Exception):
    """A failure whose message tells the user what to do."""


def emit(event: str, **fields: object) -> None:
    if event == "error" or os.environ.get("RANK", "0") == "0":
        # One write, on a line of its own, since other processes and progress bars share the stream.
        _write(f"\n@filmroom {json.dumps({'event': event, **fields}, allow_nan=False)}\n")


def phase(name: str) -> None:
    emit("phase", name=name)


def _write(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader died. Failing here would outrun the request to stop, which saves a checkpoint.
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
