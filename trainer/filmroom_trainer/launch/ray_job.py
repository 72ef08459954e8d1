"""Ray limits the size of an upload and has no way to download, so data comes in parts and results leave by the log."""

import base64
import hashlib
import shutil
import sys
from pathlib import Path

from ..events import RunError, emit

LARGEST_RESULTS = 256 * 2**20
LINE_BYTES = 3 * 2**16


def join_parts(data: Path) -> None:
    """Ray unpacks each part, `filmroom_data/FILE.N`, in a folder of its own on the import path."""
    parts = {part.name: part for folder in sys.path for part in Path(folder).glob("filmroom_data/*")}
    data.mkdir(parents=True, exist_ok=True)
    for name in sorted(parts):
        file, number = name.rsplit(".", 1)
        with parts[name].open("rb") as source, (data / file).open("ab" if int(number) else "wb") as target:
            shutil.copyfileobj(source, target)


def print_results(archive: Path) -> None:
    if archive.stat().st_size > LARGEST_RESULTS:
        raise RunError(
            f"The run finished, but its results are over the {LARGEST_RESULTS >> 20} MiB that can come back through "
            f"Ray. Copy {archive} from the cluster, and import it on this page."
        )
    digest = hashlib.sha256()
    with archive.open("rb") as stream:
        while block := stream.read(LINE_BYTES):
            digest.update(block)
            emit("results-part", data=base64.b64encode(block).decode())
    emit("results-end", sha256=digest.hexdigest())
