"""Frame times for the bundled robot in robot-crowd and as Panda3D Actors. Needs the `benchmark` extra.

    python tests/benchmarks/against_panda3d.py [COUNT ...] [--frames F] [--pictures FOLDER]

Each engine runs in its own process and draws the same grid, clips and camera at 1280x720, with no scenery and no
multisampling. A frame advances the animation, draws, and reads the pixels back. Panda3D always draws every triangle:
"full" is the like-for-like row, and "auto" compares reduced detail with Panda3D's full detail.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from PIL import Image
from workload import FOV, SIZE, in_own_process, layout, overview, start_clips

import robots

ENGINES = ("auto", "full", "panda3d-cpu", "panda3d-gpu")
WARM_UP = 3  # frames
MOST_SECONDS = 10  # of timed frames for one figure, once there are three


def open_ours(rig, count, quality):
    import viewer

    crowd, camera = robots.Crowd(rig), viewer.Camera(overview(count), (0, 0, 0), FOV)
    positions, headings, starts = layout(count)
    crowd.spawn(positions, headings)
    start_clips(crowd, starts)
    screen = viewer.Offscreen(crowd, SIZE, quality, scenery=False, samples=1)

    def frame():
        crowd.advance(1 / 60)
        return screen.render(camera)[..., :3]

    from viewer.gl.capabilities import Capabilities
    from viewer.gl.context import hidden_context

    with hidden_context():
        return frame, Capabilities.query().renderer


def measure(engine, count, frames, pictures):
    if engine.startswith("panda3d"):
        from panda_crowd import open_crowd

        frame, renderer = open_crowd(robots.load(), count, gpu_skinning=engine.endswith("gpu"))
    else:
        frame, renderer = open_ours(robots.load(), count, engine)
    for _ in range(WARM_UP):
        first = frame().copy()
    times = []
    while len(times) < frames and (len(times) < 3 or sum(times) < MOST_SECONDS):
        started = time.perf_counter()
        last = frame()
        times.append(time.perf_counter() - started)
    if (first == last).all():
        raise RuntimeError(f"nothing moved in {engine}'s picture, so its time would mean nothing")
    if pictures:
        Image.fromarray(first).save(pictures / f"{engine}-{count}.png")
    return {"ms": 1000 * statistics.median(times), "renderer": renderer}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts", nargs="*", type=int, default=[100, 1000, 10_000])
    parser.add_argument("--frames", type=int, default=40, help="the most frames timed for one figure")
    parser.add_argument("--pictures", type=Path, help="a folder for a picture from each run")
    parser.add_argument("--one", choices=ENGINES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(json.dumps(measure(options.one, options.counts[0], options.frames, options.pictures)))
        return
    passed_on = ["--frames", options.frames]
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
        passed_on += ["--pictures", options.pictures]
    print("Median milliseconds a frame, and the speed-up over the faster Panda3D")
    print("".join(f"{title:>13}" for title in ("robots", *ENGINES, "auto x", "full x")))
    renderers = set()
    for count in options.counts:
        runs = [in_own_process(__file__, engine, count, *passed_on) for engine in ENGINES]
        renderers |= {run["renderer"] for run in runs}
        auto, full, *panda = (run["ms"] for run in runs)
        figures = (auto, full, *panda, min(panda) / auto, min(panda) / full)
        print(f"{count:>13,}" + "".join(f"{figure:>13.2f}" for figure in figures), flush=True)
    print("Drawn by", " and ".join(sorted(renderers)))


if __name__ == "__main__":
    main()
