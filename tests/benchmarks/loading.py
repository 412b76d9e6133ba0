"""Load time and memory for generated characters, and the time from a dense one's file to the first picture of 4,096.

python tests/benchmarks/loading.py [FOLDER]      keeps the files in FOLDER, for `robot-crowd stress`
"""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

import robots
import viewer

sys.path.append(str(Path(__file__).parents[1]))
from support import dense
from support.gltf_files import Gltf

BONES, CLIPS, HEIGHT = 60, 10, 1.8


def character(triangles, keys, clips=CLIPS):
    """A swaying, ribbed column with four weights a vertex."""
    file, side = Gltf(), round((triangles / 2) ** 0.5) + 1
    v, u = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    radius = 0.3 * np.sin(np.pi * v) ** 0.5 * (1 + 0.15 * np.sin(40 * v))
    outward = np.column_stack([np.sin(2 * np.pi * u), 0 * u, np.cos(2 * np.pi * u)])
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    joints = np.clip((v * BONES).astype(int)[:, None] + np.arange(-2, 2), 0, BONES - 1)
    for bone in range(BONES):
        children = {"children": [bone + 1]} if bone + 1 < BONES else {}
        file.add("nodes", name=f"bone{bone}", translation=[0, HEIGHT / BONES * (bone > 0), 0], **children)
    stripes = np.random.default_rng(0).integers(60, 255, (8, 1, 3)).repeat(128, 0).repeat(1024, 1)
    mesh = file.mesh(
        outward * radius[:, None] + np.outer(v, (0, HEIGHT, 0)),
        (corners + np.array([0, 1, side + 1, 0, side + 1, side])).ravel(),
        NORMAL=outward,
        TEXCOORD_0=np.column_stack([u, v]),
        JOINTS_0=joints,
        WEIGHTS_0=np.full(joints.shape, 0.25),
        material=file.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": file.texture(stripes)}}),
    )
    file.add("nodes", mesh=mesh, skin=file.skin(list(range(BONES)), np.outer(range(BONES), (0, HEIGHT / BONES, 0))))
    times = np.arange(keys) / 30
    for clip in range(clips):
        sway = 0.02 * np.sin(np.add.outer(np.arange(BONES) * 0.02 * clip, times * np.pi))
        turns = np.stack([np.sin(sway), 0 * sway, 0 * sway, np.cos(sway)], axis=-1)
        file.clip(f"sway{clip}", *((bone, "rotation", times, turns[bone]) for bone in range(BONES)))
    return file


def time_loading(folder):
    for triangles, keys in ((5000, 7), (50_000, 61), (500_000, 601)):
        path = character(triangles, keys).write(folder, f"column-{triangles}.glb")
        started = time.perf_counter()
        robots.load(path)
        seconds = time.perf_counter() - started
        tracemalloc.start()
        robots.load(path)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        size = path.stat().st_size
        print(f"{triangles:,} triangles, {keys} keys, {size / 1e6:.1f} MB: {seconds:.2f} s, peak {peak / 1e6:.0f} MB")


def time_first_pictures(folder):
    cases = {
        "machine": lambda: dense.machine(380_000, seconds=100),
        "skinned": lambda: character(380_000, keys=3001, clips=1),
        **{shape: lambda shape=shape: dense.column(shape, 200_000, seconds=2) for shape in dense.SHAPES},
    }
    for name, make in cases.items():
        path = make().write(folder, f"{name}.glb")
        started = time.perf_counter()
        rig = robots.load(path)
        loaded = time.perf_counter()
        with viewer.Offscreen(robots.scene("grid", rig, 4096)) as screen:
            screen.render()
            seconds = time.perf_counter() - started
        size = f"{len(rig.mesh.triangles):,} triangles, a clip of {rig.animations.durations.max():.0f} s"
        print(f"{name}, {size}: first picture after {seconds:.1f} s, of which loading {loaded - started:.1f} s")


def main(folder):
    folder.mkdir(exist_ok=True)
    time_loading(folder)
    time_first_pictures(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
