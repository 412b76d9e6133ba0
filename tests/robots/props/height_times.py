"""Print the table of times in docs/props.md. They are processor time, so other programs matter little."""

import time

import numpy as np

import robots


def meshes(random):
    """Each lies over x and z from 0 to 1."""
    x, z = np.indices((501, 501)).reshape(2, -1) / 500
    first = np.arange(501**2).reshape(501, 501)[:-1, :-1].reshape(-1, 1)
    hills = np.column_stack([x, np.sin(25 * x) * np.cos(30 * z) / 100, z])
    triangles = (first + np.array([0, 1, 501, 1, 502, 501])).reshape(-1, 3)
    yield "Terrain", hills, triangles
    floor = [(-1e4, 0, -1e4), (1e4, 0, -1e4), (0, 0, 1e4)]
    yield "The same on one 20 km triangle", np.vstack([hills, floor]), np.vstack([triangles, len(hills) + np.arange(3)])
    steps = np.arange(500_000)
    angles = steps * 2 * np.pi / len(steps)
    rim = np.column_stack([0.5 + np.cos(angles), 0 * angles, 0.5 + np.sin(angles)])
    fan = np.column_stack([steps, np.roll(steps, 1), np.full(len(steps), len(steps))])
    yield "One fan of slivers", np.vstack([rim, (0.5, 1, 0.5)]), fan
    start, end = random.random((2, 20_000, 3))
    slivers = np.stack([start, end, end + 1e-5], axis=1).reshape(-1, 3)
    yield "Slivers strewn at random", slivers, np.arange(len(slivers)).reshape(-1, 3)


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return f"{time.process_time() - start:.2f}"


if __name__ == "__main__":
    random = np.random.default_rng(0)
    x, z = random.random((2, 100_000))
    print("| Mesh | Triangles | First call, s | Later calls, s | Preparing it for drawing, s |\n|---|--:|--:|--:|--:|")
    for name, vertices, triangles in meshes(random):
        prop = robots.Prop(vertices, triangles)
        times = seconds(prop.height_at, x, z), seconds(prop.height_at, x, z), seconds(getattr, prop, "mesh")
        print(f"| {name} | {len(triangles):,} | {' | '.join(times)} |")
