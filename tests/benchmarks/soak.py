"""Look for leaks over many small frames of resizing, playing and moving the camera. Linux and macOS.

    python tests/benchmarks/soak.py [--frames 10000]

The frames repeat in rounds. Figures are taken at the ends of rounds, after two that warm up, so that they compare like
with like. It exits 1 if OpenGL objects, their bytes or host memory grew.
"""

import argparse
import gc
import math
import os
import subprocess
import sys

import numpy as np
from tqdm import trange
from workload import layout

import robots
import viewer
from viewer.gl.context import hidden_context

ROUND = 100  # frames
HOST_SLACK_MB = 20  # allocators keep some freed memory


def resident_mb():
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())])) * 1024 / 1e6


def play_round(crowd, renderer):
    random, clips = np.random.default_rng(0), list(crowd.rig.animations)
    for frame in range(ROUND):
        if frame % 20 == 0:
            positions, headings, _ = layout(int(random.choice([3, 30, 200])))
            crowd.truncate(0)
            crowd.spawn(positions, headings)
        if frame % 5 == 0:
            size = tuple(random.integers(48, 160, 2).tolist())
            renderer.settings.samples = int(random.choice([1, 4]))
        crowd.play_animation(clips[frame // 25], 0.2, loop=frame % 3 > 0, ids=random.random(len(crowd)) < 0.2)
        crowd.advance(1 / 30)
        angle, distance = math.tau * frame / ROUND, 3 * 100 ** (frame % 33 / 33)
        eye = distance * np.array([math.sin(angle), 0.5, math.cos(angle)])
        renderer.draw([crowd], viewer.Camera(eye, (0, 1, 0)), size)
        renderer.target.read()


def soak(rounds):
    # OpenGL may be imported only once a context exists.
    from census import take_census

    from viewer.render.renderer import Renderer
    from viewer.render.settings import Settings

    crowd = robots.Crowd(robots.load())
    renderer, readings = Renderer(Settings()), {}
    for name, count in (("start", 2), ("end", rounds)):
        for _ in trange(count, desc=f"to the {name}", unit_scale=ROUND, unit="frame", leave=False, disable=None):
            play_round(crowd, renderer)
        gc.collect()
        census = take_census()
        readings[name] = resident_mb(), sum(census.objects.values()), census.nbytes
    print(f"{rounds * ROUND:,} frames on {renderer.capabilities.renderer}")
    renderer.close()
    return readings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--frames", type=int, default=10_000)
    rounds = math.ceil(parser.parse_args().frames / ROUND)
    with hidden_context():
        readings = soak(rounds)
    print(f"{'':<6}{'host MB':>10}{'GL objects':>12}{'GL bytes':>14}")
    for name, (host, objects, nbytes) in readings.items():
        print(f"{name:<6}{host:>10.1f}{objects:>12}{nbytes:>14,}")
    if (np.subtract(readings["end"], readings["start"]) > (HOST_SLACK_MB, 0, 0)).any():
        sys.exit("memory grew")


if __name__ == "__main__":
    main()
