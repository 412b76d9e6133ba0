"""Small track files of every format. In each, agent 7 goes from (1.5, 2) to (2.5, 2) within the first second."""

import json
import sqlite3
from contextlib import closing

import numpy as np

ROWS = [(0, 7, 1.5, 2), (1, 7, 2.5, 2), (0, 9, 0, 0.25), (1, 9, 0, 1.25)]  # time, id, x and y
HALFWAY = [(2, 2), (0, 0.75)]
ROOM = "POLYGON ((-1 -1, 5 -1, 5 4, -1 4, -1 -1))"
CSV = "time,id,x,y\n0,7,1.5,2\n1,7,2.5,2\n0,9,0,0.25\n1,9,0,1.25\n"
JUELICH = "# framerate: 16 fps\n# id frame x/cm y/cm z/cm\n" + "".join(
    f"{agent} {16 * time} {100 * x} {100 * y} 176\n" for time, agent, x, y in ROWS
)
VADERE = """#IDXCOL=2,DATACOL=6,SEP=' '
pedestrianId simTime endTime-PID1 startX-PID1 startY-PID1 endX-PID1 endY-PID1 targetId-PID2
7 0 0.25 1.5 2 1.75 2 3
9 0 1 0 0.25 0 1.25 4
7 0.25 1 1.75 2 2.5 2 3
"""
SUMO = """<?xml version="1.0" encoding="UTF-8"?>
<fcd-export>
  <timestep time="0.00">
    <vehicle id="bus" x="40" y="3" angle="90" type="bus"/>
    <person id="7" x="1.5" y="2" angle="90" type="adult"/>
    <person id="9" x="0" y="0.25" angle="0" type="child"/>
  </timestep>
  <timestep time="1.00">
    <person id="9" x="0" y="1.25" angle="0" type="child"/>
    <person id="7" x="2.5" y="2" angle="90" type="adult"/>
  </timestep>
</fcd-export>
"""


def written(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def jupedsim(path, *changes, version=2):
    """`changes` are SQL statements. Agent 7 faces +y, and agent 9 has no facing."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            CREATE TABLE trajectory_data (frame INTEGER, id INTEGER, pos_x REAL, pos_y REAL, ori_x REAL, ori_y REAL);
            CREATE TABLE metadata (key TEXT, value TEXT);
            INSERT INTO metadata VALUES ('version', '{version}'), ('fps', '25.0');
            CREATE TABLE geometry ({"hash INTEGER, " * (version == 2)}wkt TEXT);
            INSERT INTO geometry (wkt) VALUES ('{ROOM}');
        """)
        rows = [(25 * time, agent, x, y, 0, agent == 7) for time, agent, x, y in ROWS]
        database.executemany("INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)", rows)
        database.executescript(";".join(changes))
    return path


def hdf5(path, fps=25.0, plan=ROOM, unit="meter [m]", scale=1):
    import h5py

    layout = [("id", "<i8"), ("frame", "<i8"), ("x", ">f8"), ("y", "<f8"), ("z", "<f8")]
    rows = np.array([(agent, 25 * time, scale * x, scale * y, 1.7) for time, agent, x, y in ROWS], layout)
    with h5py.File(path, "w") as file:
        file["trajectory"] = rows
        file["trajectory"].attrs.update({"x": f"x-coordinate ({unit})"} | ({} if fps is None else {"fps": fps}))
        file.attrs.update({} if plan is None else {"wkt_geometry": plan})
    return path


def scenario(*shapes, bounded=True):
    bounds = {"x": -1, "y": -1, "width": 10, "height": 8}
    attributes = {"bounds": bounds, "boundingBoxWidth": 0.5, "bounded": bounded}
    topography = {"attributes": attributes, "obstacles": [{"shape": shape} for shape in shapes]}
    return json.dumps({"scenario": {"topography": topography}})
