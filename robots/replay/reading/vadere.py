"""Vadere's .traj files, in which a row is one footstep, and the walls in the .scenario beside them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from shapely.errors import ShapelyError

from robots.formats.errors import LoadError, listed, printable, quoted
from robots.formats.files import entries, read_bytes
from robots.geometry.arrays import Floats, Indices
from robots.props.prop import Prop
from robots.replay.reading.columns import read_columns
from robots.replay.reading.reading import Reading, by_line
from robots.replay.tracks import INSTANT, Tracks

_ROLES = ("id", "time", "x", "y", "end_time", "end_x", "end_y")


def read_vadere(reading: Reading) -> Tracks:
    reading.refuse_fps()
    table = read_columns(reading, _ROLES)
    columns = table.columns
    if missing := [role for role in _ROLES if role not in columns]:
        raise reading.error(f"these footsteps have no column for {listed(missing)}")
    starts, ends = _needed_ends(columns["id"], columns["time"], columns["end_time"])
    times, x, y = (np.append(columns.pop(role)[starts], columns.pop(f"end_{role}")[ends]) for role in _ROLES[1:4])
    xy, rows = np.column_stack([x, y]) * reading.metres("m"), np.append(starts, ends)
    del x, y, starts, ends
    values = {name: column[rows] for name, column in table.values.items()}
    tracks = reading.tracks(times, columns.pop("id")[rows], xy, by_line(table.lines[rows]), values=values)
    tracks.walls = _walls(reading)
    return tracks


def _needed_ends(ids: Any, starts: Floats, ends: Floats) -> tuple[Indices, Indices]:
    """The steps whose start is used, and those whose end is. The next step may start at that end, or cut it short."""
    agents = pd.factorize(ids)[0]
    order = np.lexsort((ends, starts, agents))
    starts, ends = starts[order], ends[order]
    following = np.append(np.where(np.diff(agents[order]) == 0, starts[1:], np.inf), np.inf)
    has_end = ends < following - INSTANT
    is_instant = np.where(has_end, ends, following) - starts < INSTANT
    return order[~is_instant], order[has_end]


def _walls(reading: Reading) -> Prop | None:
    try:
        found = [path for path in entries(reading.path.parent) if path.suffix.lower() == ".scenario"]
        found = [path for path in found if path.stem == reading.path.name.partition(".traj")[0]] or found
        plans = [_plan(path) for path in found]
    except LoadError as error:
        reading.caution(f"the walls are left out: {error}")
        return None
    if not plans:
        reading.notes.append("there are no walls, since no .scenario file lies beside it")
    elif any(plan != plans[0] for plan in plans):
        names = listed([path.name for path in found])
        reading.caution(f"the walls are left out, since {names} differ; give the right one this file's name")
    elif plans[0]:
        reading.notes.append(f"the walls are from {quoted(found[0].name)}")
        return reading.walls(plans[0])
    return None


def _plan(path: Path) -> list[Any]:
    """The walkable area, with obstacles as its holes. A scenario without bounds has only the obstacles' outlines."""
    try:
        document = json.loads(read_bytes(path))
        topography = document.get("scenario", document.get("vadere"))["topography"]
        obstacles = [ring for obstacle in topography.get("obstacles") or () for ring in _outlines(obstacle["shape"])]
        attributes = topography["attributes"]
        if not attributes.get("bounded", True):
            return obstacles
        border = float(attributes.get("boundingBoxWidth", 0))
        return [shapely.Polygon(_rectangle(attributes["bounds"], border), obstacles)]
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError, ShapelyError) as error:
        cause = f"it has no {quoted(error.args[0])}" if isinstance(error, KeyError) else printable(str(error))
        raise LoadError(f"{printable(path.name)} is not a usable scenario: {cause}") from None


def _outlines(shape: Any) -> list[shapely.LinearRing]:
    """Polygons that were drawn by hand may cross themselves, and are then several."""
    if shape["type"] == "POLYGON":
        polygon = shapely.Polygon([(point["x"], point["y"]) for point in shape["points"]])
    elif shape["type"] == "CIRCLE":
        centre = shape.get("center", shape)
        polygon = shapely.Point(centre["x"], centre["y"]).buffer(float(shape["radius"]), quad_segs=8)
    else:
        polygon = shapely.Polygon(_rectangle(shape))
    return [part.exterior for part in shapely.get_parts(shapely.make_valid(polygon).buffer(0)) if not part.is_empty]


def _rectangle(shape: Any, border: float = 0.0) -> shapely.LinearRing:
    x, y, width, height = (float(shape[key]) for key in ("x", "y", "width", "height"))
    return shapely.box(x + border, y + border, x + width - border, y + height - border).exterior
