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
from support import dense, fbx_files
from support.figures import Figure
from support.gltf_files import Gltf
from support.skeletons import SKELETONS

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


def fbx_sheet(triangles, keys):
    """A square of quads, skinned to a chain of bones that all sway in one take."""
    file, side = fbx_files.File(), round((triangles / 2) ** 0.5) + 1
    v, u = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    quads = (corners + np.array([0, 1, side + 1, side])).tolist()
    body = file.node("body", subkind="Mesh")
    mesh = file.mesh(body, vertices=np.column_stack([u, v * HEIGHT, 0 * u]), polygons=quads)
    layer, bone, clusters = file.take(stop=(keys - 1) / 30)[1], 0, []
    for place, vertices in enumerate(np.array_split(np.arange(side * side), BONES)):
        bone = file.node(f"bone{place}", bone, Lcl_Translation=(0, HEIGHT / BONES, 0))
        file.animate(layer, bone, "Lcl Rotation", X={key / 30: np.sin(key / 10 + place) for key in range(keys)})
        clusters.append((bone, dict.fromkeys(vertices.tolist(), 1), {}))
    file.skin(mesh, *clusters)
    return file


def capture(path, seconds):
    """A one-second walk on CMU's skeleton, over and over."""
    head, rows = Figure(SKELETONS["cmu"]).bvh(path).read_text().split("MOTION\n")
    frames = rows.splitlines()[3:] * seconds
    path.write_text("\n".join([f"{head}MOTION", f"Frames: {len(frames)}", f"Frame Time: {1 / 30}", *frames]))
    return path


def time_other_formats(folder):
    paths = [capture(folder / f"walk-{seconds}s.bvh", seconds) for seconds in (20, 200, 2000)]
    for triangles, keys in ((5000, 7), (50_000, 61), (500_000, 601)):
        file = fbx_sheet(triangles, keys)
        paths += [file.write(folder / f"sheet-{triangles}-{kind}.fbx", kind) for kind in ("binary", "ascii")]
    for path in paths:
        started = time.perf_counter()
        robots.load(path)
        print(f"{path.name}, {path.stat().st_size / 1e6:.1f} MB: {time.perf_counter() - started:.2f} s")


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
    time_other_formats(folder)
    time_first_pictures(folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
