"""How time and host memory grow with the crowd. Linux and macOS.

    python tests/benchmarks/scale.py [COUNT ...]

The first frame includes simplifying the mesh, compiling shaders and baking impostors. Peak memory is the whole
process's; with a software renderer that includes what a graphics card would hold.
"""

import argparse
import json
import resource
import sys
import time

from workload import FOV, SIZE, in_own_process, layout, overview, start_clips

import robots
import viewer


def seconds(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def measure(count):
    crowd, camera = robots.Crowd(robots.load()), viewer.Camera(overview(count), (0, 0, 0), FOV)
    positions, headings, starts = layout(count)
    row = {"spawn s": seconds(crowd.spawn, positions, headings)}
    start_clips(crowd, starts)
    with viewer.Offscreen(crowd, SIZE, samples=1) as screen:
        row["first frame s"] = seconds(screen.render, camera)
        row["next frame s"] = seconds(screen.render, camera)
        row["play_animation s"] = seconds(crowd.play_animation, "attack")
        crowd.advance(0.1)
        row["frame after it s"] = seconds(screen.render, camera)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return row | {"peak MB": peak * (1 if sys.platform == "darwin" else 1024) / 1e6}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--one", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(json.dumps(measure(options.one)))
        return
    columns = [in_own_process(__file__, count) for count in options.counts]
    print(f"{'robots':<18}" + "".join(f"{count:>12,}" for count in options.counts))
    for name in columns[0]:
        print(f"{name:<18}" + "".join(f"{column[name]:>12.{0 if 'MB' in name else 3}f}" for column in columns))


if __name__ == "__main__":
    main()
