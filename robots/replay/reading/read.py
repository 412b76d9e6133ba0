"""From a path to Tracks: check the options, pick the reader, and judge the result."""

import os
import re
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from robots.formats import track_files
from robots.formats.errors import quoted
from robots.formats.track_files import HDF5, JUPEDSIM, SUMO, TABLE, TRACK_FORMATS, VADERE, TrackFormat
from robots.replay.reading.reading import COLUMNS, FPS, UNIT, UNITS, Reading, as_rate
from robots.replay.reading.speeds import speed_caution
from robots.replay.tracks import Tracks

_WORKBOOK = "this is a workbook or an archive; save the table as CSV, or unpack it"
_OTHER_STARTS = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|BZh\d|\xfd7zXZ|7z\xbc\xaf|Rar!": _WORKBOOK,
    rb"PAR1|ARROW1|MATLAB \d": "this format is not read; load its columns, and pass them to robots.Tracks",
    rb"\x93NUMPY": "this is a NumPy array; pass its columns to robots.Tracks, or its path to robots.Rollouts",
    rb"(?i)<(!doctype\s+)?html": "this is a web page; download the raw file",
    rb"glTF|xof |(?s:<.*<COLLADA)": "this is a character or a prop, not a track file",
    rb"<\?xml|<!--": "of XML files, only SUMO's FCD output is read",
    rb"\{|\[\s*[\[{]": "JSON is not read; of a Vadere run, give the .traj file",
}


def read_tracks(
    path: str | os.PathLike[str],
    *,
    fps: float | None = None,
    unit: str | None = None,
    columns: str | Iterable[str] | None = None,
) -> Tracks:
    """Read a text table, or a Juelich, JuPedSim, Vadere or SUMO file, with its walls if it has any.

    `fps` is for files that count frames, and `unit` is "m", "cm" or "mm". `columns` names a table's columns in order,
    as in "frame,id,x,y", or picks from its header, as in "x=east,y=north". What was assumed is in `tracks.notes`.
    Raises LoadError, and warns with UserWarning.
    """
    tracks, cautions = read_tracks_quietly(path, fps=fps, unit=unit, columns=columns)
    for message in cautions:
        warnings.warn(message, UserWarning, stacklevel=2)
    return tracks


def read_tracks_quietly(
    path: str | os.PathLike[str],
    *,
    fps: float | None = None,
    unit: str | None = None,
    columns: str | Iterable[str] | None = None,
) -> tuple[Tracks, list[str]]:
    """`read_tracks`, with the warnings returned. Python's warning filters are global, so a thread cannot catch them."""
    reading = Reading(Path(path))
    _set_options(reading, fps, unit, columns)
    with reading.guarded(UnicodeError), np.errstate(all="ignore"):  # range checks catch a broken file's overflow
        tracks = _reader(_detect(reading))(reading)
    if note := speed_caution(tracks):
        reading.caution(note)
    tracks.notes = tuple(dict.fromkeys([*reading.notes, *tracks.notes]))
    return tracks, list(dict.fromkeys(reading.cautions))


def _set_options(reading: Reading, fps: Any, unit: Any, columns: Any) -> None:
    reading.fps = as_rate(fps)
    if fps is not None and reading.fps is None:
        raise reading.error(f"{FPS} must be a positive number of frames a second, not {quoted(fps)}")
    reading.unit = None if unit is None else str(unit).strip().lower()
    if reading.unit not in (None, *UNITS):
        raise reading.error(f"{UNIT} must be m, cm or mm, not {quoted(unit)}")
    if isinstance(columns, str):
        columns = re.split(r"[,;]" if re.search(r"[,;=]", columns) else r"\s+(?![\s\[(])", columns.strip())
    if isinstance(columns, dict | set | bytes) or not isinstance(columns, Iterable | None):
        raise reading.error(f'{COLUMNS} must be text such as "frame,id,x,y", or a list of names')
    reading.columns = None if columns is None else ["" if name is None else str(name).strip() for name in columns]


def _detect(reading: Reading) -> TrackFormat:
    """The content decides where it can, so a file with the wrong ending still loads."""
    path = reading.path
    start = track_files.start_of(path)
    kind = track_files.signed_format(start)
    if kind in (JUPEDSIM, HDF5) and track_files.is_compressed(path):
        raise reading.error("this format cannot be read while it is compressed; unpack it")
    if kind:
        return kind
    if cause := next((why for mark, why in _OTHER_STARTS.items() if re.match(mark, start)), None):
        raise reading.error(cause)
    suffix = track_files.inner_suffix(path)
    return next((kind for kind in TRACK_FORMATS if suffix in kind.suffixes and kind is not VADERE), TABLE)


def _reader(kind: TrackFormat) -> Callable[[Reading], Tracks]:
    """Imported this late because the readers bring pandas, which would slow down `import robots`."""
    from robots.replay.reading import hdf5, jupedsim, sumo, tables, vadere

    return {
        JUPEDSIM: jupedsim.read_jupedsim,
        HDF5: hdf5.read_hdf5,
        SUMO: sumo.read_sumo,
        VADERE: vadere.read_vadere,
        TABLE: tables.read_table,
    }[kind]
