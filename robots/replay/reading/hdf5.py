"""The HDF5 files of Juelich's pedestrian data archive."""

import re
from typing import Any

import numpy as np

from robots.formats.errors import listed, printable
from robots.replay.reading.names import unit_named
from robots.replay.reading.reading import MOST_VALUES, Reading
from robots.replay.tracks import Tracks

_NEEDED = ("id", "frame", "x", "y")


def read_hdf5(reading: Reading) -> Tracks:
    reading.refuse_columns()
    try:
        import h5py
    except ImportError:
        raise reading.error("reading HDF5 needs the extra robot-crowd[hdf5]: pip install h5py") from None
    try:
        # Through a Python file, the library takes no lock, which network disks refuse, and opens no linked file.
        with reading.path.open("rb") as stream, h5py.File(stream) as file:
            dataset = file.get("trajectory")
            if not isinstance(dataset, h5py.Dataset) or dataset.ndim != 1:
                raise reading.error(f'there is no table "trajectory", as Juelich\'s files have, in {listed([*file])}')
            rate = reading.rate(_attribute(dataset, "fps") or _attribute(file, "fps"))
            metres, plan = reading.metres(_unit(dataset), assume=True), _attribute(file, "wkt_geometry")
            columns = _columns(reading, dataset)
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, OverflowError) as error:
        raise reading.error(f"the HDF5 file cannot be read: {printable(str(error))}") from None
    times, ids = columns.pop("frame") / rate, columns.pop("id")
    xy = np.column_stack([columns.pop("x"), columns.pop("y")]) * metres
    tracks = reading.tracks(times, ids, xy, lambda row: f"row {row} of trajectory", values=columns)
    tracks.walls = reading.walls(str(plan)) if plan else None
    return tracks


def _attribute(owner: Any, name: str) -> Any:
    """Writers store one value as a scalar or as an array, and text as bytes or as a string."""
    values = np.ravel(owner.attrs.get(name)).tolist()
    value = values[0] if len(values) == 1 else None
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _unit(dataset: Any) -> str | None:
    """From a description such as "pedestrian x-coordinate (meter [m])", or from the JSON that JuPedSim writes."""
    words = re.findall(r"[\[(](\w+)[\])]", str(_attribute(dataset, "x")))
    words += re.findall(r'"x":\s*"(\w+)"', str(_attribute(dataset, "column_units")))
    return next(filter(None, map(unit_named, words)), None)


def _columns(reading: Reading, dataset: Any) -> dict[str, Any]:
    numeric = [name for name in dataset.dtype.names or () if dataset.dtype[name].kind in "iufb"]
    if missing := [name for name in _NEEDED if name not in numeric]:
        raise reading.error(f'the table "trajectory" has no numbers named {listed(missing)}')
    reading.require_rows(len(dataset))
    others = [name for name in numeric if name not in _NEEDED]
    room = MOST_VALUES // max(len(dataset), 1)
    if others[room:]:
        reading.notes.append(f"columns are left out to save memory: {listed(others[room:])}")
    rows = dataset.fields([*_NEEDED, *others[:room]])[:]
    return {name: rows[name].astype(rows[name].dtype.newbyteorder("=")) for name in rows.dtype.names}
