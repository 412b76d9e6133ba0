"""CPU time and peak memory of reading generated track files, each in a process of its own. Needs Linux or macOS.

python tests/benchmarks/tracks.py [ROWS [FORMAT]...]      10,000,000 rows of every format, unless told otherwise
"""

import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

import robots

AGENTS, FPS = 10_000, 25
SUFFIXES = {"csv": ".csv", "spreadsheet": ".csv", "juelich": ".txt", "vadere": ".traj", "sumo": ".xml"}
SUFFIXES |= {"jupedsim": ".sqlite", "hdf5": ".h5"}
# What stands above the rows, and one row. A frame's own fields are filled in first, and then each agent's.
TEXTS = {
    "csv": ("time,id,x,y\n", "{time},%d,%.4f,%.4f\n"),
    "spreadsheet": ("time;name;x;y;group;age;mood;floor\n", "2024-03-01 {clock};p%d;%.4f;%.4f;east;31;0.5;2\n"),
    "juelich": (f"# framerate: {FPS}\n# id frame x/m y/m z/m\n", "%d {frame} %.4f %.4f 1.76\n"),
    "vadere": ("pedestrianId simTime endTime startX endX startY endY\n", "%d {time} {next} %.4f 0 %.4f 0\n"),
    "sumo": ("<fcd-export>\n", '<person id="%d" x="%.2f" y="%.2f" angle="90.00" type="ped" speed="1.30" edge="a"/>\n'),
}


def frames(rows):
    starts = np.random.default_rng(0).uniform(0, 200, (AGENTS, 2))
    for frame in range(rows // AGENTS):
        yield frame, np.column_stack([np.arange(AGENTS), starts + np.array([1.3 * frame / FPS, 0])])


def write_text(path, kind, rows):
    header, row = TEXTS[kind]
    with path.open("w") as file:
        file.write(header)
        for frame, table in frames(rows):
            seconds = frame / FPS
            clock = f"12:{int(seconds // 60):02}:{seconds % 60:06.3f}"
            pattern = row.format(frame=frame, time=seconds, next=(frame + 1) / FPS, clock=clock)
            text = pattern * AGENTS % tuple(table.ravel().tolist())
            text = text.replace(".", ",") if kind == "spreadsheet" else text
            file.write(f'<timestep time="{seconds}">\n{text}</timestep>\n' if kind == "sumo" else text)
        file.write("</fcd-export>\n" if kind == "sumo" else "")


def write_jupedsim(path, rows):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE trajectory_data (frame INT, id INT, pos_x REAL, pos_y REAL, ori_x, ori_y)")
        database.execute(f"CREATE TABLE metadata AS SELECT 'fps' AS key, '{FPS}' AS value")
        for frame, table in frames(rows):
            database.executemany(f"INSERT INTO trajectory_data VALUES ({frame}, ?, ?, ?, 1.0, 0.0)", table.tolist())


def write_hdf5(path, rows):
    import h5py

    layout = np.dtype([("id", int), ("frame", int), ("x", float), ("y", float), ("z", float)])
    with h5py.File(path, "w") as file:
        dataset = file.create_dataset("trajectory", rows // AGENTS * AGENTS, layout)
        dataset.attrs["fps"] = FPS
        for frame, table in frames(rows):
            columns = [table[:, 0], np.full(AGENTS, frame), table[:, 1], table[:, 2], np.full(AGENTS, 1.76)]
            dataset[frame * AGENTS : (frame + 1) * AGENTS] = np.rec.fromarrays(columns, layout)


def measure(path):
    began = time.process_time()
    tracks = robots.read_tracks(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"{time.process_time() - began:5.1f} s {peak / 1e9:5.2f} GB  {tracks}")


def main(rows=10_000_000, *kinds):
    for kind in kinds or SUFFIXES:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "tracks" + SUFFIXES[kind])
            if kind in TEXTS:
                write_text(path, kind, int(rows))
            else:
                {"jupedsim": write_jupedsim, "hdf5": write_hdf5}[kind](path, int(rows))
            print(f"{kind:12}{path.stat().st_size / 1e6:6.0f} MB ", end="", flush=True)
            subprocess.run([sys.executable, __file__, "--measure", path], check=True)


if __name__ == "__main__":
    measure(sys.argv[2]) if sys.argv[1:2] == ["--measure"] else main(*sys.argv[1:])
