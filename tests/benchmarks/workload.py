"""The crowd that the benchmarks share, and measuring in a process of one's own."""

import json
import math
import subprocess
import sys

import numpy as np

CLIPS = ("idle", "walk", "run", "wave")
SPACING = 2.0  # metres
SIZE = (1280, 720)
FOV = 45


def layout(count):
    """(N, 3) places on a square grid, (N,) headings, and (N,) clip times. Robot k plays clip k modulo 4."""
    side, random = math.ceil(math.sqrt(count)), np.random.default_rng(0)
    positions = np.zeros((count, 3))
    positions[:, 0], positions[:, 2] = (np.array(np.divmod(np.arange(count), side)) - (side - 1) / 2) * SPACING
    return positions, random.uniform(0, math.tau, count), random.uniform(0, 3, count)


def overview(count):
    """An eye that sees the whole grid when it looks at the origin."""
    width = (math.sqrt(count) + 1) * SPACING
    return 0.0, 0.7 * width, 1.05 * width


def start_clips(crowd, starts):
    for first, clip in enumerate(CLIPS):
        ids = np.arange(first, len(crowd), len(CLIPS))
        crowd.play_animation(clip, 0, ids=ids, start=starts[ids])


def in_own_process(script, *arguments):
    """Run `script --one ARGUMENTS`, and return the JSON on its last line."""
    done = subprocess.run([sys.executable, script, "--one", *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"measuring {' '.join(map(str, arguments))} failed:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])
