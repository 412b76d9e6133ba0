"""Text tables load as people save them, and what cannot be known is asked for."""

import gzip

import numpy as np
import pytest
from support.track_files import CSV, HALFWAY, JUELICH, ROWS, written

import robots
from robots.replay.reading import blocks, columns

pytestmark = pytest.mark.filterwarnings("error")
BODY = CSV.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    return lambda content, **options: robots.read_tracks(written(tmp_path / "a.csv", content), **options)


def table(header, row):
    return header + "\n" + "".join(row(*each) + "\n" for each in ROWS)


def timed(before, after):
    return table("time;id;x;y", lambda t, i, x, y: f"{after if t else before};{i};{x};{y}")


SAVED = {
    "spreadsheet": "\ufeffsep=;\r\n" + CSV.replace(",", ";").replace(".", ",").replace("\n", ";;\r\n") + ";;;;;\r\n",
    "utf-16": CSV.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "code page": ("Lauf 3, Süd\n" + CSV).encode("cp1252"),
    "old mac": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "compressed": gzip.compress(CSV.encode()),
    "titles": "Positions x y over time\nRun 3,2024,1,5,east\n\n" + CSV.upper().replace(",", ", "),
    "titles as wide as a row": "Run 3,2024,1,5\nOrigin,0,0,0\n\n" + CSV,
    "a spaced title with a date": "Recorded 12 05 2024\n" + CSV.replace(",", " "),
    "comments": "# a note\n" + CSV.replace("0,9", "# 5,5,5,5\n\n0,9") + "% the end",
    "joined": CSV.replace("0,9", "\ufefftime,id,x,y\n0,9"),
    "sorted with its header": BODY + "time,id,x,y\n",
    "total": CSV + "Total,32,4,5.5\n",
    "pipes": CSV.replace(",", " | "),
    "spaces and commas": CSV.replace(",", "   ").replace(".", ","),
    "aligned by tabs": table("time\tid\tx\ty", lambda t, i, x, y: f"{t}\t\t{i}\t{x}\t\t{y}"),
    "quoted": table('"t","id","x","y"', lambda t, i, x, y: f'"{t}","{i}","{x}","{y}"'.replace(".", ",")),
    "numpy": table("# t id x y", lambda *row: " ".join(f"{each:.18e}" for each in row)),
    "index": table(",y,x,id,t,note", lambda t, i, x, y: f'0,{y},{x},{i},{t},"late,\nfast"'),
    "r": "t id x y\n" + "".join(f'"{k}" {t} {i} {x} {y}\n' for k, (t, i, x, y) in enumerate(ROWS, 1)),
    "synonyms": "Timestamp,Track ID,Pos_X,posY\n" + BODY,
    "row ids": table("id,person_id,t,x,y", lambda t, i, x, y: f"{t + i},{i},{t},{x},{y}"),
    "steps beside times": table("t,id,x,y,step", lambda t, i, x, y: f"{t},{i},{x},{y},left"),
    "units": table("t (ms) ID x [cm] y_mm", lambda t, i, x, y: f"{1000 * t} {i} {100 * x} {1000 * y}"),
    "row of units": table("t,id,x,y\nms,,cm,cm", lambda t, i, x, y: f"{1000 * t},{i},{100 * x},{100 * y}"),
    "unit in a comment": table("# unit: cm\nt,id,x,y", lambda t, i, x, y: f"{t},{i},{100 * x},{100 * y}"),
    "thousands": table("t,id,x/mm,y/mm", lambda t, i, x, y: f'{t},{i},"{1000 * x:,.1f}","{1000 * y:,.1f}"'),
    "whole thousands": "t;id;x/mm;y/mm\n0;7;1.500;2.000\n1;7;2.500;2.000\n0;9;0;250\n1;9;0;1.250\n",
    "spaced thousands": "t;id;x/mm;y/mm\n0;7;1 500,0;2\xa0000\n1;7;2'500;2 000\n0;9;0;250\n1;9;0;1 250\n",
    "three decimals": table("t;id;x;y", lambda t, i, x, y: f"{t};{i};{x:.3f};{y:.3f}".replace(".", ",")),
    "ids like comments": table("id,t,x,y", lambda t, i, x, y: f"#{i},{t},{x},{y}"),
    "lost detection": CSV + "0.5,7,,\n0.7,7,?,NaN\n",
    "iso": timed("2024-03-01T12:00:00+01:00", "2024-03-01T11:00:01Z"),
    "clock": timed("9:59:59", "10:00:00.000"),
    "midnight": timed("23:59:59", "00:00:00"),
    "noon": timed("1/2/2024 11:59:59 AM", "1/2/2024 12:00:00 PM"),
    "stopwatch": timed("00:59,5", "01:00,5"),
    "day first": timed("01.02.2024 23:59:59", "02.02.2024 00:00:00"),
    "month first": timed("1/31/24 23:59:59", "2/1/24 0:00:00"),
    "month names": timed("31 Jan 2024 23:59:59", "1 Feb 2024 00:00:00"),
    "durations": timed("0 days 23:59:59", "1 days 00:00:00"),
    "date and time": timed("2024-01-31;23:59:59", "2024-02-01;00:00:00").replace("time", "date;time"),
    "juelich": JUELICH,
    "juelich without names": JUELICH.replace("id frame x/cm y/cm z/cm", "X,Y,Z: the coordinates (in cm)"),
    "video rate": table("# fps = 30000/1000\nframe,id,x,y", lambda t, i, x, y: f"{30 * t},{i},{x},{y}"),
}


@pytest.mark.parametrize("form", SAVED)
def test_tables_as_people_save_them(read, form):
    tracks = read(SAVED[form])
    assert (tracks.start, tracks.end) == (0, 1)
    assert np.allclose(tracks.at(0.5), HALFWAY)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (BODY, {"columns": "time,id,x,y"}),
        (BODY, {"columns": ["frame", "id", "x", "y"], "fps": 1}),
        ("A title\n" + BODY.replace(",", " "), {"columns": "t id x [m] y [m]"}),
        (table("", lambda t, i, x, y: f"{t} {i} {x} 0 {y} 5"), {"columns": "time,id,x,_,y"}),
        ("when,wer,east,north\n" + BODY, {"columns": "time,id,x,y"}),
        ("t,id,East [m],north\n" + BODY, {"columns": "x=east, y=north"}),
        (table("t,id,x,y,z", lambda t, i, x, y: f"{t},{i},{x},0,{y}"), {"columns": "y=z"}),
        (table("t,id,x,y", lambda t, i, x, y: f"{t},{i},{100 * x},{100 * y}"), {"unit": "CM"}),
        (table("t,id,x,y", lambda t, i, x, y: f"{9 * t},{i},{x},{y}"), {"columns": "frame=t", "fps": 9}),
        (table("t,id,x,y,frame", lambda t, i, x, y: f"{t},{i},{x},{y},{9 * t}"), {"fps": 9}),
        (JUELICH, {"fps": 16, "unit": "cm", "columns": "id,frame,x,y"}),
    ],
)
def test_options_say_what_the_file_does_not(read, content, options):
    assert np.allclose(read(content, **options).at(0.5), HALFWAY)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (BODY, {}, r"`columns` \(--columns\)"),
        ("when,wer,east,north\n" + BODY, {}, 'among "when".*--columns'),
        ("t,id,lat,lon\n" + BODY, {}, "project latitudes"),
        ("t,id,x,y,X\n" + BODY.replace("\n", ",1\n"), {}, "could each be x"),
        (BODY, {"columns": "t,id,x,y,z"}, "5 names, and the table has 4"),
        (CSV, {"columns": "x=east"}, 'asks for "east"'),
        (CSV.replace("time", "frame"), {}, r"`fps` \(--data-fps\)"),
        (JUELICH.replace("/cm", ""), {}, r"`unit` \(--unit\)"),
        (CSV.replace(",x,y", ",x [px],y [px]"), {}, "pixels.*--unit"),
        (CSV, {"fps": 25}, "has times, not frames"),
        (CSV, {"fps": 0}, "must be a positive number"),
        (CSV, {"unit": "cubits"}, "must be m, cm or mm"),
        (CSV, {"columns": 4}, "or a list of names"),
        (CSV.replace("\n0,", "\n1700000000000,"), {}, r"line 2: .*time\[ms\]"),
        (CSV.replace("2.5", "two"), {}, 'line 3: "two" in the column "x"'),
        (BODY.replace("1.5,2", "one,two"), {"columns": "t,id,x,y"}, 'line 1: "one"'),
        (CSV.replace("\n0,7", "\n#DIV/0!,7"), {}, 'line 2: "#DIV/0!"'),
        (CSV.replace("1.5", "1,5"), {}, "line 2: the row has 5 fields"),
        (CSV.replace("2.5", "2,5,0,0"), {}, "line 3: the row has 7 fields"),
        (CSV + "2,9,0", {}, "line 6: the row has 3 fields"),
        (JUELICH + "\n9 32 225 176\n", {}, "line 8: the row has 4 fields"),
        (CSV + '2,"9,0,0\n3,9,0,0\n', {}, "line 6: a quote is not closed"),
        (CSV + "\n# note\n1,9,4,4\n", {}, 'line 8: agent "9" is in two places'),
        (CSV + "2,,4,4\n", {}, "line 6: the id is missing"),
        (SAVED["index"] + "0,1,inf,7,3,\n", {}, "line 10: the position is endless"),
        ("t\tid\tx\ty\n0\t1\t1,234\t2\n", {}, 'line 2: "1,234" may have a decimal comma or a thousands mark'),
        (CSV.replace(",", ";").replace("2.5", "2,5"), {}, "line 3: .* decimal mark of the others"),
        (timed("1/2/2024 23:59:59", "1/3/2024 0:00:00"), {}, "line 3: .* its day or its month first"),
        (timed("12:30", "12:31"), {}, "line 2: .* hours and minutes, or minutes and seconds"),
        (timed("12:30:00", "soon"), {}, 'line 3: the time "soon"'),
        ("t,x,y\n0,1,1\n0,2,2\n", {}, "no id column"),
        ("time,id,x,y\n", {}, "a.csv: there are no rows"),
        ("Dear reader,\n", {}, "no table was found"),
        (gzip.compress(CSV.encode())[:-9], {}, "cut short"),
        (b"PK\3\4" + bytes(40), {}, "save the table as CSV"),
        ("version https://git-lfs.github.com/spec/v1\n", {}, "git lfs pull"),
    ],
)
def test_errors_name_the_option_or_the_line(read, content, options, message):
    with pytest.raises(robots.LoadError, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("options", "message", "end", "x"),
    [
        ({"fps": 8}, "says 16 frames a second", 2, 1.5),
        ({"unit": "mm"}, "its unit is cm", 1, 0.15),
        ({"columns": "id,frame,y,x"}, 'is headed "./cm", but is read as', 1, 2),
    ],
)
def test_an_option_that_contradicts_the_file_wins_with_a_warning(read, options, message, end, x):
    with pytest.warns(UserWarning, match=message):
        tracks = read(JUELICH, **options)
    assert (tracks.end, tracks.at(0)[0, 0]) == pytest.approx((end, x))


@pytest.mark.parametrize(("scale", "word"), [(100, "100.0 m/s, too fast"), (0.01, "0.01 m/s, too slow")])
def test_an_implausible_speed_points_at_unit_and_rate(read, scale, word):
    with pytest.warns(UserWarning, match=f"{word}.*--unit.*--data-fps"):
        read(table("t,id,x,y", lambda t, i, x, y: f"{t},{i},{scale * x},{scale * y}"))


def test_a_table_without_ids_is_one_agent(read):
    assert read(",t,x,y\n0,0,1,2\n1,1,2,2\n").at(0.5).tolist() == [[1.5, 2]]


def test_what_was_assumed_is_noted(read):
    assert ["seconds" in note or "metres" in note for note in read(CSV).notes] == [True, True]
    assert read(JUELICH).notes == ()


def test_other_columns_become_values(read):
    rows = table(";t;id;x;y;age;group;speed;empty", lambda t, i, x, y: f"0;{t};{i};{x};{y};{i}.5;Süd {i};1;")
    found = read(rows.replace(".", ",").encode("cp1252"))._rows.columns
    assert list(found) == ["age", "group", "file_speed"]
    assert found["age"].values.tolist() == [7.5, 7.5, 9.5, 9.5]
    assert found["group"].labels == ("Süd 7", "Süd 9")


def test_values_stay_within_their_limits(read, monkeypatch):
    monkeypatch.setattr(columns, "MOST_VALUES", 8)
    monkeypatch.setattr(columns, "MOST_LABELS", 3)
    tracks = read(table("t,id,x,y,note,a,b,c", lambda t, i, x, y: f"{t},{i},{x},{y},row {t + i},1,2,3"))
    assert list(tracks._rows.columns) == ["a", "b"]
    assert sum('"note"' in note or '"c"' in note for note in tracks.notes) == 2


@pytest.mark.parametrize(
    ("names", "cells", "heading"),
    [("heading [deg]", "90", np.pi / 2), ("yaw_rad", "1", 1), ("ori_x,ori_y", "-1,0", np.pi), ("angle", "90", None)],
)
def test_a_facing_needs_a_known_unit(read, names, cells, heading):
    headings = read(f"t,id,x,y,{names}\n" + BODY.replace("\n", f",{cells}\n"))._rows.headings
    assert headings is None if heading is None else np.allclose(headings, heading)


@pytest.mark.parametrize("ids", [["1.1", "1.10"], [2**60, 2**60 + 1], ["NA", "OB"], ["Jörg", "Jürg"]])
def test_ids_that_look_alike_stay_apart(read, ids):
    assert read(f"t,id,x,y\n0,{ids[0]},0,0\n\n0,{ids[1]},1,1\n").ids.astype(str).tolist() == list(map(str, ids))


def test_blocks_join_up(read, monkeypatch):
    """Words and decimal commas first appear in a later block, and lines are still counted from the top."""
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 100)
    rows = [f'{t};{i};{t};{i};"two\r\nlines"' for t in range(30) for i in (1, 2)]
    text = "\r\n".join(["t;id;x;y;note", *rows, *(f"{t};anna;{t},5;0;" for t in range(30)), "30;1;30;1;"])
    tracks = read(text)
    assert tracks.ids.tolist() == ["1", "2", "anna"]
    assert np.allclose(tracks.at(28.5), [(28.5, 1), (28.5, 2), (29, 0)]) and tracks.at(30)[0, 0] == 30
    with pytest.raises(robots.LoadError, match="line 153"):
        read(text + "\r\n31;1;far;1;")
