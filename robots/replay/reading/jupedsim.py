"""JuPedSim's SQLite files. From version 2 on, each frame may have its own geometry. Version 3 has no facing."""

import os
import sqlite3
from contextlib import closing

import numpy as np

from robots.formats.errors import printable, quoted
from robots.geometry.arrays import Array
from robots.replay.reading.reading import Reading
from robots.replay.reading.tables import facing
from robots.replay.tracks import Tracks

_NEEDED, _FACING = ("frame", "id", "pos_x", "pos_y"), ("ori_x", "ori_y")


def read_jupedsim(reading: Reading) -> Tracks:
    reading.refuse_columns()
    try:
        with closing(sqlite3.connect(_address(reading), uri=True)) as database:
            database.execute("BEGIN")  # one state of the file, though a simulation may still be writing to it
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if "trajectory_data" not in tables:
                raise reading.error('this database is not JuPedSim\'s: it has no table "trajectory_data"')
            metadata = dict(database.execute("SELECT key, value FROM metadata")) if "metadata" in tables else {}
            rate = reading.rate(metadata.get("fps"))
            plans = [wkt for (wkt,) in database.execute("SELECT wkt FROM geometry")] if "geometry" in tables else []
            rows = _rows(reading, database)
    except sqlite3.Error as error:
        raise reading.error(f"the database cannot be read: {printable(str(error))}") from None
    xy = np.column_stack([rows["pos_x"], rows["pos_y"]])
    xy *= reading.metres("m")
    headings = facing(rows["ori_x"], rows["ori_y"]) if "ori_x" in (rows.dtype.names or ()) else None
    times, ids = rows["frame"] / rate, rows["id"].copy()
    del rows
    tracks = reading.tracks(times, ids, xy, lambda row: f"row {row + 1} of trajectory_data", headings)
    if plans := [str(plan) for plan in dict.fromkeys(plans) if plan]:
        tracks.walls = reading.walls(plans)
    if len(plans) > 1:
        reading.notes.append("the geometry changes during the run; the walls enclose all that is ever walkable")
    return tracks


def _address(reading: Reading) -> str:
    """Read-only. Opening a database in write-ahead mode still makes files beside it, unless it is called immutable."""
    path = reading.path.resolve()
    with path.open("rb") as file:
        is_write_ahead = file.read(19)[18:] == b"\2"
    is_finished = is_write_ahead and not os.path.exists(f"{path}-wal")
    address = path.as_uri().replace("file://", "file:////", path.drive.startswith("\\\\"))  # a Windows share
    return f"{address}?mode=ro{'&immutable=1' * is_finished}"


def _rows(reading: Reading, database: sqlite3.Connection) -> Array:
    present = {name.lower() for (name,) in database.execute("SELECT name FROM pragma_table_info('trajectory_data')")}
    names = _NEEDED + _FACING * present.issuperset(_FACING)
    (count,) = database.execute("SELECT count(*) FROM trajectory_data").fetchone()
    reading.require_rows(count)
    query = f"SELECT {', '.join(names)} FROM trajectory_data"
    layout = np.dtype([(name, np.int64 if name == "id" else float) for name in names])
    try:
        return np.fromiter(database.execute(query), layout, count)
    except (TypeError, ValueError, OverflowError):
        for number, row in enumerate(database.execute(query), 1):
            for name, value in zip(names, row, strict=True):
                if not isinstance(value, int if name == "id" else int | float | None):
                    place = f"row {number} of trajectory_data"
                    raise reading.error(f"{name} is {quoted(value)}, which is not a number", place) from None
        raise reading.error("the database is damaged") from None
