"""What a scene's controllers cost: a step at two sizes, and the frame rate from the cameras that frame `grid`.

python tests/benchmarks/scenes.py
"""

import time

import numpy as np
from workload import SIZE

import robots
import viewer
from robots.scenes.catalog import SCENES
from viewer.world.framing import frame_items, ground_camera

STEP = 1 / 60
LEAD_IN = 5.5  # seconds, by which every scene is under way


def median_ms(work, times):
    stamps = [time.perf_counter()]
    for _ in range(times):
        work()
        stamps.append(time.perf_counter())
    return 1000 * np.median(np.diff(stamps))


def frames_a_second(crowd, camera):
    with viewer.Offscreen(crowd, SIZE, samples=1) as screen:
        return 1000 / median_ms(lambda: (crowd.advance(STEP), screen.render(camera)), 40)


def step_ms(crowd):
    """Over tenths of a second, since some controllers think only that often."""
    return median_ms(lambda: crowd.advance(6 * STEP), 10) / 6


def main():
    rig = robots.load()
    grid = robots.scene("grid", rig, 10_000)
    cameras = frame_items([grid], SIZE), ground_camera(grid)
    print(f"{'':<10}{'overview fps':>14}{'ground fps':>14}{'step, 10k ms':>14}{'100k ms':>14}")
    for name in SCENES:
        small, large = (robots.scene(name, rig, count) for count in (10_000, 100_000))
        for crowd in (small, large):
            crowd.advance(LEAD_IN)
        steps = step_ms(small), step_ms(large)
        rates = [frames_a_second(small, camera) for camera in cameras]
        print(f"{name:<10}" + "".join(f"{figure:>14.1f}" for figure in (*rates, *steps)), flush=True)


if __name__ == "__main__":
    main()
