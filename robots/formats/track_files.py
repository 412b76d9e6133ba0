"""The table of track formats, and telling a track file from a character's. The readers are in `replay/reading`."""

import gzip
import os
import re
import zlib
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path

from robots.formats.files import ascii_start, folded
from robots.formats.kit import HIERARCHY


@dataclass(frozen=True)
class TrackFormat:
    name: str
    suffixes: tuple[str, ...]
    signature: bytes | None = None  # a pattern that is found near the start of every such file


TRACK_FORMATS = (
    JUPEDSIM := TrackFormat("JuPedSim SQLite", (".sqlite", ".sqlite3", ".db"), rb"\ASQLite format 3"),
    HDF5 := TrackFormat("Juelich HDF5", (".h5", ".hdf5", ".hdf"), rb"\A\x89HDF\r\n"),
    SUMO := TrackFormat("SUMO FCD", (".xml",), rb"<fcd-export\b"),
    VADERE := TrackFormat("Vadere", (".traj",), rb"(?i)\bsimTime\W+endTime\b"),
    TABLE := TrackFormat("text table", (".csv", ".tsv", ".txt", ".dat", ".trajectories")),
)
TRACK_SUFFIXES = (*(suffix for kind in TRACK_FORMATS for suffix in kind.suffixes), ".gz")
ARRAY_SUFFIXES = (".npy", ".npz")
STREAM_ERRORS = (OSError, EOFError, zlib.error)

_SHARED_SUFFIXES = (".txt", ".dat", ".xml", ".db")  # other kinds of file have them too
_START_BYTES = 2**16
_MODEL_START = re.compile(rb"[<{]|xof |glTF|ply\s")
_NUMBER = re.compile(rb"\d+(?:\.\d+)?")


def is_track_file(path: str | os.PathLike[str]) -> bool:
    """Whether a path is for `read_tracks`, and not a character or a prop. Reads 64 kB at most, and never raises."""
    file = Path(path)
    if folded(file.name) == HIERARCHY or os.path.isdir(file):
        return False
    try:
        start = start_of(file) if file.is_file() else b""
    except (*STREAM_ERRORS, ValueError):
        start = b""
    if signed_format(start):
        return True
    suffix = inner_suffix(file)
    if suffix not in TRACK_SUFFIXES or _MODEL_START.match(start):
        return False
    return suffix not in _SHARED_SUFFIXES or _is_mostly_rows(start)


def is_array_file(path: str | os.PathLike[str]) -> bool:
    """Whether a path is one of NumPy's files, which hold rollouts."""
    return Path(path).suffix.lower() in ARRAY_SUFFIXES and not os.path.isdir(path)


def signed_format(start: bytes) -> TrackFormat | None:
    return next((kind for kind in TRACK_FORMATS if kind.signature and re.search(kind.signature, start)), None)


def inner_suffix(path: Path) -> str:
    """That of "run.csv.gz" is ".csv"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_compressed(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def opened(path: Path) -> BufferedIOBase:
    return gzip.open(path) if is_compressed(path) else path.open("rb")


def start_of(path: Path) -> bytes:
    """`ascii_start` of a file that may be compressed."""
    with opened(path) as file:
        return ascii_start(file.read(_START_BYTES), _START_BYTES)


def _is_mostly_rows(start: bytes) -> bool:
    """In a kit's hierarchy, only every third line holds three numbers."""
    lines = [line for line in start.splitlines() if line.strip() and not line.lstrip().startswith((b"#", b"//"))]
    rows = sum(len(_NUMBER.findall(line)) >= 3 for line in lines)
    return rows >= 2 and 2 * rows >= len(lines)
