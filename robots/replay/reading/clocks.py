"""Dates and clock times in a table, as seconds."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from robots.formats.errors import quoted
from robots.geometry.arrays import Array, Floats
from robots.replay.reading.reading import Reading

_DAY = 86400
_MOMENT = re.compile(
    r"(?:(?P<date>[^:]*?),?[T\s]\s*)?(?:(?P<hours>\d{1,4}):(?=\d\d?:))?(?P<minutes>[0-5]?\d):"
    r"(?P<seconds>[0-6]?\d(?:[.,]\d+)?)\s*(?P<half>[AP]M)?\s*(?:Z|UTC|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?",
    re.IGNORECASE,
)
_ORDERS = ("%Y %m %d", "%Y%m%d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y")
_MONTH_NAMES = ("%d %b %Y", "%d %b %y", "%b %d %Y", "%d %B %Y", "%B %d %Y")


def split_moments(reading: Reading, column: "pd.Series[str]", lines: Array) -> tuple[Floats, pd.Categorical]:
    """Seconds, and the dates that they count from. Which part of a date is the day shows only in the whole file."""
    codes, distinct = column.factorize()
    with suppress(ValueError, OverflowError):  # the usual spelling, which pandas reads many times faster
        if pd.Index(distinct).astype(str).str.match(r"\d{4}-\d\d-\d\d[T ]\d").all():
            since = pd.to_datetime(distinct, format="ISO8601", utc=True) - pd.Timestamp(0, tz=UTC)
            seconds = np.append(since.total_seconds(), np.nan)
            return seconds[codes], pd.Categorical(pd.Index([""], dtype=object))[np.zeros_like(codes)]
    seconds, dates = np.full(len(distinct) + 1, np.nan), [""] * (len(distinct) + 1)
    for index, cell in enumerate(distinct.tolist()):
        try:
            seconds[index], dates[index] = _moment(str(cell).strip())
        except ValueError as error:
            raise reading.error(
                f"the time {quoted(cell)} {error}", f"line {lines[np.argmax(codes == index)]}"
            ) from None
    return seconds[codes], pd.Categorical(pd.Index(dates, dtype=object))[codes]


def since_earliest(reading: Reading, seconds: Floats, dates: pd.Categorical, lines: Array) -> Floats:
    dates = dates.remove_unused_categories()
    seconds = seconds + np.append(_midnights(reading, dates, lines), np.nan)[dates.codes]
    if not any(dates.categories) and np.nanmax(seconds) < _DAY:
        moments = np.unique(seconds[~np.isnan(seconds)])
        if len(evening := moments[1:][np.diff(moments) > _DAY * 3 / 4]):
            seconds[seconds < evening[0]] += _DAY
            reading.notes.append("the clock is assumed to pass midnight")
    first = int(np.nanargmin(seconds))
    reading.notes.append(f"times count from the earliest, which is on line {lines[first]}")
    return np.round(seconds - seconds[first], 6)


def _moment(text: str) -> tuple[float, str]:
    if len(text) > 80 or not (found := _MOMENT.fullmatch(text)):
        raise ValueError("is not a number, a clock time, or a date with one")
    hours, minutes = int(found["hours"] or 0), int(found["minutes"])
    seconds = float(found["seconds"].replace(",", "."))
    if not found["hours"] and found["seconds"].isdigit():
        if not (found["date"] or found["half"]):
            raise ValueError("may be hours and minutes, or minutes and seconds; save it as hh:mm:ss")
        hours, minutes, seconds = minutes, int(seconds), 0
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"].upper() == "PM")
    if zone := found["zone"]:
        hours, minutes = hours - int(zone), minutes - int(zone[0] + (found["zone_minutes"] or "0"))
    return hours * 3600 + minutes * 60 + seconds, found["date"] or ""


def _midnights(reading: Reading, dates: pd.Categorical, lines: Array) -> Floats:
    """When each date began, by the one order of day, month and year that fits them all."""
    texts = [str(text).strip() for text in dates.categories]
    if len(texts) == 1:
        return np.zeros(1)
    has_dots = "." in texts[-1]  # nobody writes the month first with those
    orders = [order for order in _ORDERS + _MONTH_NAMES if not (has_dots and order.startswith("%m"))]
    tried = np.array([[_midnight(text, order) for text in texts] for order in orders])
    fitting = tried[~np.isnan(tried).any(1)]
    if len(fitting) and (np.ptp(fitting - fitting[:, :1], axis=0) == 0).all():
        return fitting[0]
    if len(fitting):
        index, cause = int(np.argmax(np.ptp(fitting, axis=0))), "may have its day or its month first"
    else:
        index, cause = int(np.argmax(np.isnan(tried[np.argmin(np.isnan(tried).sum(1))]))), "cannot be read"
    line = lines[np.argmax(dates.codes == index)]
    raise reading.error(f"the date {quoted(texts[index])} {cause}; save dates as year-month-day", f"line {line}")


def _midnight(text: str, order: str) -> float:
    if days := re.fullmatch(r"(\d{1,6}) days?|", text):  # as pandas writes a duration
        return int(days[1] or 0) * _DAY
    try:
        return datetime.strptime(re.sub(r"\W+", " ", text).strip(), order).replace(tzinfo=UTC).timestamp()
    except ValueError:
        return np.nan
