"""How a run speaks to Filmroom: one marked line of JSON, among whatever else is printed.

`run.py` imports this before any package is installed, so it needs only the standard library.
"""

import json
import os
import sys


class RunError(Exception):
    """A failure whose message tells the user what to do."""


def emit(event: str, **fields: object) -> None:
    if event == "error" or os.environ.get("RANK", "0") == "0":
        # One write, on a line of its own, since other processes and progress bars share the stream.
        sys.stdout.write(f"\n@filmroom {json.dumps({'event': event, **fields}, allow_nan=False)}\n")
        sys.stdout.flush()


def phase(name: str) -> None:
    emit("phase", name=name)
