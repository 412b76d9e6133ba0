"""What overlays cost beside blends: python tests/benchmarks/overlays.py [COUNT ...]

Exits 1 if a frame with every robot overlaid takes over one and a half times as long as one with every robot blending.
"""

import statistics
import sys
import time
from contextlib import ExitStack

import numpy as np

import robots
import viewer

LIMIT, FRAMES = 1.5, 24


def crowd_that(does, rig, count):
    crowd = robots.scene("grid", rig, count)
    phases = np.random.default_rng(0).random(count) * 3
    crowd.play_animation("run", 0, start=phases, restart=True)
    if does == "blend":
        crowd.play_animation("attack", 600, start=phases)
    elif does == "overlay":
        crowd.play_overlay("attack", "chest", loop=True, start=phases)
    crowd.advance(200)
    return crowd


def frame_times(rig, count, view, samples):
    """Median milliseconds. The crowds take turns, so that a change in the machine's speed falls on all."""
    half = 1.1 * count**0.5
    eye, target = ((0, 1.3 * half, 2.3 * half), (0, 0, 0)) if view == "overview" else ((1, 3, half), (0, 1, half - 12))
    crowds = {does: crowd_that(does, rig, count) for does in ("play", "blend", "overlay")}
    times = {does: [] for does in crowds}
    with ExitStack() as stack:
        screens = [stack.enter_context(viewer.Offscreen(c, scenery=False, samples=samples)) for c in crowds.values()]
        for _ in range(FRAMES):
            for (does, crowd), screen in zip(crowds.items(), screens, strict=True):
                started = time.perf_counter()
                crowd.advance(1 / 60)
                screen.render(viewer.Camera(eye, target))
                times[does].append(1000 * (time.perf_counter() - started))
    return {does: statistics.median(each[2:]) for does, each in times.items()}


def main(counts):
    rig, worst = robots.load(), 0
    for count in counts:
        for view, samples in (("overview", 1), ("overview", 4), ("ground", 1)):
            ms = frame_times(rig, count, view, samples)
            worst = max(worst, ratio := ms["overlay"] / ms["blend"])
            listed = ", ".join(f"{does} {value:.0f} ms" for does, value in ms.items())
            print(f"{count:,} robots, {view}, {samples} samples: {listed}; {ratio:.2f} times the blend", flush=True)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main([int(count) for count in sys.argv[1:]] or [10_000]))
