"""Running a native library in a process of its own, where a crash cannot close the window and a hang can be stopped."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from robots.formats.errors import LoadError

Finished = subprocess.CompletedProcess[bytes]


def run_child(
    program: Path,
    arguments: Sequence[object],
    *,
    what: str,
    seconds: float,
    sent: bytes = b"",
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> Finished:
    """Runs a Python program that can import what we can. `what` starts an error, as in `hero.glb: Draco's decoder`."""
    command = [sys.executable, "-P", str(program.absolute()), *map(str, arguments)]
    settings = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "OPENBLAS_NUM_THREADS": "1",  # each thread's buffers would count toward the program's limit on memory
        **(environment or {}),
    }
    try:
        return subprocess.run(command, cwd=folder, env=settings, input=sent, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise LoadError(f"{what} did not finish within the limit of {seconds} seconds") from None
    except OSError as error:
        raise LoadError(f"{what} could not be run ({error})") from error


def last_words(finished: Finished) -> str:
    """Why a process stopped: the last line of its errors, or else its exit status."""
    said = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return said[:200] or f"status {finished.returncode}"
