"""`python -m filmroom_trainer BUNDLE OUTPUT`, alone or under torchrun or accelerate."""

import argparse
import logging
import re
import sys
import traceback
from pathlib import Path

from .events import RunError, emit
from .stopping import Stopped, StopSignal

STOPPED = 143


def explain(error: Exception) -> str:
    if isinstance(error, RunError):
        return str(error)
    if isinstance(error, ImportError):
        return (
            f"This Python lacks a package, or has an older one ({error}). Install the trainer's requirements.txt in it."
        )
    if isinstance(error, MemoryError) or re.search("out of memory|can't allocate memory", str(error), re.IGNORECASE):
        return (
            "The run ran out of memory. Use 4-bit and gradient checkpointing, freeze the dataset with a lower token "
            "limit, or choose a smaller model. Accumulation costs no memory."
        )
    if re.search("Connection (closed|reset) by peer|remote process exited", str(error)):
        return "Another of this run's processes died, most often from lack of memory. The log has the rest."
    return f"The trainer failed: {type(error).__name__}: {error}. The log has the rest."


def main() -> int:
    parser = argparse.ArgumentParser(prog="filmroom_trainer")
    parser.add_argument("bundle", type=Path, help="a folder with config.json and data/")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    # Its advice does not apply here.
    logging.getLogger("bitsandbytes.backends.cpu.ops").setLevel(logging.ERROR)
    stop = StopSignal()
    try:
        # Here, so that a missing package is explained like any other failure.
        from .config import read_config
        from .run import run

        stop.listen()
        arguments.output.mkdir(parents=True, exist_ok=True)
        run(read_config(arguments.bundle / "config.json"), arguments.bundle / "data", arguments.output, stop)
    except Stopped:
        return STOPPED
    except Exception as error:
        if not isinstance(error, RunError) or error.__cause__:
            traceback.print_exc()
        emit("error", message=explain(error))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
