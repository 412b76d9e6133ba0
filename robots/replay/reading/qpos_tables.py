"""Rollouts in a text table: a row for each robot and step. Which column is which joint is settled with the rig."""

import re
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from robots.formats.errors import listed, quoted
from robots.geometry.arrays import Array, Floats, Indices
from robots.replay.reading import blocks
from robots.replay.reading.blocks import Block
from robots.replay.reading.layout import SPACES, Layout, fields_of
from robots.replay.reading.names import understood
from robots.replay.reading.numbers import as_numbers, decimal_mark
from robots.replay.reading.qpos_arrays import SavedQpos
from robots.replay.reading.qpos_layout import qpos_layout
from robots.replay.reading.reading import FPS, Reading
from robots.replay.reading.tables import SECONDS, stated_rate

MOST_VALUES = 100_000_000
MOST_COLUMNS = 5000
_TO_SI = {"deg": np.pi / 180, "cm": 0.01, "mm": 0.001}  # for a column whose name has its unit
# In lower case and without punctuation. Where a table has several for one role, the earliest pattern's is used.
_OWN_ROLES = {
    "id": [
        rf"{word}(?:id|idx|index|no|num|number)?"
        for word in ("env(?:ironment)?", "world", "robot", "rollout", "episode", "ep", "trial", "run")
    ],
    "index": [r"|index|idx|i|row|unnamed\d+"],
}


def read_qpos_table(reading: Reading) -> SavedQpos:
    source = blocks.blocks_of(reading)
    first = next(source, Block("", 1))
    if (layout := qpos_layout(first.text)) is None:
        raise reading.error("no rows of numbers were found")
    if layout.width > MOST_COLUMNS:
        raise reading.error(f"there are more columns than the limit of {MOST_COLUMNS:,}")
    roles = _roles(layout.header)
    clock = next((role for role in ("time", "frame") if role in roles), None)
    mark, kept, count = _decimal_mark(first, layout), None, 0
    parts: dict[str, list[Any]] = {"line": [], "id": [], "clock": [], "values": []}
    for whole in chain([first], source):
        block = blocks.rows_only(whole, layout, has_comments=True)
        table, lines = blocks.cells_of(reading, block, layout.separator, layout.width, mark, ())
        if not len(lines):
            continue
        if (count := count + len(lines)) * layout.width > MOST_VALUES:
            raise reading.error(f"there are more numbers than the limit of {MOST_VALUES:,}; save them with np.save")
        if layout.separator != SPACES:
            blocks.require_fields(reading, block, layout.separator, layout.width, lines[table[layout.width - 1].isna()])
        kept = kept or _value_columns(reading, layout, table, mark, roles)
        columns = {at: _numbers(reading, layout, table[at], at, mark, lines) for at in kept}
        parts["values"].append(np.column_stack(list(columns.values())).astype(np.float32))
        parts["line"].append(lines)
        parts["id"].append(table[roles["id"][0]] if "id" in roles else pd.Series(np.zeros(len(lines))))
        if clock:
            parts["clock"].append(_numbers(reading, layout, table[at := roles[clock][0]], at, mark, lines))
    if kept is None:
        raise reading.error("there are no rows")
    lines, values, ids = np.concatenate(parts["line"]), np.concatenate(parts.pop("values")), pd.concat(parts["id"])
    moments = np.concatenate(parts["clock"]) if clock else np.zeros(len(lines))
    for is_missing, what in ((ids.isna().to_numpy(), "id"), (~np.isfinite(moments), "time or step")):
        if is_missing.any():
            raise reading.error(f"the {what} is missing", f"line {lines[is_missing][0]}")
    numbered = pd.to_numeric(ids, errors="coerce")
    robots = pd.factorize(ids.astype(str))[0] if numbered.isna().any() else pd.factorize(numbered, sort=True)[0]
    steps, interval = _steps(reading, robots, moments if clock else None, lines)
    rate: object = stated_rate(layout.preamble)
    if interval and clock == "time":
        rate = _rate(reading, layout.header[roles["time"][0]], interval)
    elif interval and not np.isclose(interval, 1):
        reading.caution(f"the steps go up by {interval:g}; {FPS} is taken to count the rows, not those steps")
    names = tuple(layout.header[at] for at in kept if layout.header)
    values *= [_TO_SI.get(understood(name).unit or "", 1) for name in names] or 1
    return SavedQpos(_on_a_grid(reading, values, robots, steps), rate, names)


def _roles(header: list[str]) -> dict[str, list[int]]:
    """The columns that are not values, the best for each role first."""
    found = []
    for at, text in enumerate(header):
        plain, name = re.sub(r"[^\w?]|_", "", text.casefold()), understood(text)
        own = [(role, k) for role, each in _OWN_ROLES.items() for k, it in enumerate(each) if re.fullmatch(it, plain)]
        role, rank = own[0] if own else (name.role, 100 + name.rank)
        if role in ("id", "time", "frame", "date") or (role == "index" and (plain or at == 0)):
            found.append((rank, at, role))
    return {role: [at for _, at, same in sorted(found) if same == role] for _, _, role in found}


def _decimal_mark(block: Block, layout: Layout) -> str:
    """No joint's value runs into thousands, so either mark is a decimal mark."""
    lines = blocks.rows_only(block, layout, has_comments=True).text.split("\n")
    cells = [cell for line in lines[:: 1 + len(lines) // 50] for cell in fields_of(line, layout.separator)]
    mark, doubtful = decimal_mark(cells)
    return mark or ("," if doubtful and "," in doubtful else ".")


def _value_columns(
    reading: Reading, layout: Layout, table: pd.DataFrame, mark: str, roles: dict[str, list[int]]
) -> list[int]:
    others = [at for at in range(layout.width) if not any(at in places for places in roles.values())]
    words = [at for at in others if layout.header and _is_words(table[at], mark)]
    if words:
        reading.notes.append(f"columns of text are left out: {listed([layout.header[at] for at in words])}")
    if len(words) == len(others):
        raise reading.error(f"there is no column of joint values among {listed(layout.header, 20)}")
    return [at for at in others if at not in words]


def _is_words(column: "pd.Series[Any]", mark: str) -> bool:
    return column.dtype.kind not in "iuf" and bool(np.isnan(as_numbers(column, mark)[0]).all())


def _numbers(reading: Reading, layout: Layout, column: "pd.Series[Any]", at: int, mark: str, lines: Array) -> Floats:
    if column.dtype.kind in "iuf":
        return column.to_numpy(float)
    numbers, bad = as_numbers(column, mark)
    if bad is not None:
        name = quoted(layout.header[at]) if layout.header else at + 1
        raise reading.error(f"{quoted(column.iloc[bad])} in column {name} is not a number", f"line {lines[bad]}")
    return numbers


def _steps(reading: Reading, robots: Indices, moments: Floats | None, lines: Array) -> tuple[Floats, float | None]:
    """Each row's step, which need not be whole, and the usual time or count from one row of a robot to its next."""
    in_order = pd.Series(robots).groupby(robots).cumcount().to_numpy().astype(float)
    if moments is None or not in_order.any():
        return in_order, None
    repeats = pd.DataFrame({"robot": robots, "moment": moments}).duplicated().to_numpy()
    order = np.lexsort((in_order if repeats.any() else moments, robots))
    gaps = np.diff(moments[order])[np.diff(robots[order]) == 0]
    if np.mean(gaps > 0) <= 0.5:
        cause = "the time or step repeats; a column named env or id must tell the robots apart"
        raise reading.error(cause, f"line {lines[repeats][0]}")
    usual = np.quantile(gaps[gaps > 0], 0.5, method="lower")
    interval = float(gaps[np.abs(gaps - usual) <= 0.6 * usual].mean())  # times are often rounded
    if repeats.any():
        reading.notes.append(f"the time or step starts again on line {lines[repeats][0]}, so rows are taken in order")
        return in_order, interval
    spans = pd.Series(moments).groupby(robots).agg(["min", "max"]).to_numpy()
    are_together = (np.sort(spans[:, 0])[1:] <= np.sort(spans[:, 1])[:-1]).any()  # or else episodes, one after another
    return (moments - (moments.min() if are_together else spans[robots, 0])) / interval, interval


def _rate(reading: Reading, column: str, interval: float) -> float:
    unit = understood(column).unit
    if unit and unit not in SECONDS:
        raise reading.error(f"the unit of {quoted(column)} is not known; name it time[s] or time[ms]")
    if not unit and interval >= 1 and not reading.fps:
        reading.caution(f"{quoted(column)} goes up by {interval:g}, which is taken as seconds; {FPS} changes that")
    return float(f"{1 / interval / SECONDS[unit or 's']:.6g}")


def _on_a_grid(reading: Reading, values: Array, robots: Indices, steps: Floats) -> Array:
    """Each step has its robot's nearest row. It is NaN before the first and after the last."""
    count, length = int(robots.max()) + 1, np.rint(steps.max()) + 1
    if not count * length * values.shape[1] <= MOST_VALUES:
        raise reading.error(f"{count:,} robots over {length:,.0f} steps is more than {MOST_VALUES:,} numbers")
    qpos = np.full((int(length), count, values.shape[1]), np.nan, np.float32)
    first, last = np.rint(pd.Series(steps).groupby(robots).agg(["min", "max"]).to_numpy()).T[..., None]
    robot, step = np.nonzero((first <= np.arange(length)) & (np.arange(length) <= last))
    places = robots * (length + 2) + steps  # all robots on one line, well apart
    order = np.argsort(places)
    nearest = np.rint(np.interp(robot * (length + 2) + step, places[order], np.arange(len(order)))).astype(int)
    qpos[step, robot] = values[order[nearest]]
    if len(step) != len(steps):
        reading.caution("the rows are not evenly spaced in time, so each step shows the nearest one")
    return qpos
