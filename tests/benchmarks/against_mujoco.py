"""Frame times for robots posed from joint arrays, in robot-crowd and in MuJoCo's renderer. Needs the `mujoco` extra.

    python tests/benchmarks/against_mujoco.py [COUNT ...] [--robot FILE.xml] [--frames F] [--pictures FOLDER]

Each engine runs in its own process and draws the same grid, poses and camera at 1280x720, with no scenery, shadows or
multisampling. A frame takes a new array of joint values, works out the kinematics, draws, and reads the pixels back.
No physics is run. MuJoCo draws every triangle with its classic OpenGL renderer, from one model whose shapes are added
to the scene once for each robot; it cuts primitives into triangles in its own way. Ours is at its default, reduced
detail, so the pictures are alike but not equal.
"""

import argparse
import json
import math
import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image
from workload import FOV, SIZE, SPACING, in_own_process, layout, overview

import robots

ENGINES = ("robot-crowd", "mujoco")
QUADRUPED = Path(__file__).resolve().parents[2] / "docs" / "quadruped.xml"
WARM_UP = {"robot-crowd": 5, "mujoco": 1}  # frames; MuJoCo has nothing to prepare, and a frame may take it minutes
MOST_SECONDS = 20  # of timed frames for one figure, once there are two
HIDDEN_GROUP = 5


def grid(rig, count):
    """(N, 3) places and the eye, in our axes, spaced to suit the robot's size."""
    scale = 1.3 * np.ptp(rig.vertices(), axis=0).max() / SPACING
    return layout(count)[0] * scale, np.array(overview(count)) * scale


def driver():
    """The name of what draws in the current context."""
    from viewer.gl.opengl import GL

    return GL.glGetString(GL.GL_RENDERER).decode()


def open_ours(path, rig, places, eye):
    import viewer
    from viewer.gl.context import hidden_context

    crowd, camera = robots.Crowd(rig), viewer.Camera(eye, (0, 0, 0), FOV)
    crowd.spawn(places)
    screen = viewer.Offscreen(crowd, SIZE, "auto", scenery=False, samples=1)

    def frame(values):
        crowd.set_joints(values)
        return screen.render(camera)[..., :3]

    with hidden_context():
        return frame, driver()


def open_mujoco(path, rig, places, eye):
    if sys.platform == "linux":
        os.environ.setdefault("MUJOCO_GL", "egl")
    import mujoco

    model = mujoco.MjModel.from_xml_path(str(path))
    model.vis.global_.offwidth, model.vis.global_.offheight = SIZE
    model.vis.global_.fovy, model.vis.quality.offsamples = FOV, 0
    model.vis.headlight.ambient, model.vis.headlight.diffuse = 0.4, 0.7
    model.stat.extent = np.linalg.norm(eye)  # the clipping planes follow it
    drawn = np.array([body > 0 and model.body(body).name in rig.skeleton.names for body in range(model.nbody)])
    model.geom_group[~drawn[model.geom_bodyid]] = HIDDEN_GROUP
    data, camera, options, perturb = mujoco.MjData(model), mujoco.MjvCamera(), mujoco.MjvOption(), mujoco.MjvPerturb()
    options.sitegroup[:] = options.tendongroup[:] = 0
    camera.distance, camera.azimuth, camera.elevation = np.linalg.norm(eye), 90, -math.degrees(math.atan2(*eye[1:]))
    mujoco.mj_forward(model, data)
    renderer = mujoco.Renderer(model, SIZE[1], SIZE[0], max_geom=model.ngeom * (len(places) + 1))
    scene, columns = renderer.scene, list(rig.articulation.qpos.joints)
    for flag in ("SHADOW", "REFLECTION", "SKYBOX", "HAZE"):
        scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{flag}")] = 0
    offsets = places[:, [0, 2, 1]] * (1, -1, 1)

    def frame(values):
        renderer.update_scene(data, camera, options)
        scene.ngeom = 0
        for row, offset in zip(values, offsets, strict=True):
            data.qpos[columns] = row
            mujoco.mj_kinematics(model, data)
            data.geom_xpos += offset
            mujoco.mjv_addGeoms(model, data, options, perturb, mujoco.mjtCatBit.mjCAT_ALL, scene)
        return renderer.render()

    return frame, driver()


def measure(engine, count, path, frames, pictures):
    rig = robots.load(path)
    frame, renderer = (open_mujoco if engine == "mujoco" else open_ours)(path, rig, *grid(rig, count))
    rest = np.array([joint.rest for joint in rig.articulation.joints])
    reach = np.array([0.01 if joint.slides else 0.3 for joint in rig.articulation.joints])
    phases = np.random.default_rng(0).uniform(0, math.tau, (count, len(rest)))
    for _ in range(WARM_UP[engine]):
        first = frame(rest + reach * np.sin(phases)).copy()
    times = []
    while len(times) < frames and (len(times) < 2 or sum(times) < MOST_SECONDS):
        values = rest + reach * np.sin(phases + 0.1 * (len(times) + 1))
        started = time.perf_counter()
        last = frame(values)
        times.append(time.perf_counter() - started)
    if (first == last).all():
        raise RuntimeError(f"nothing moved in {engine}'s picture, so its time would mean nothing")
    if pictures:
        Image.fromarray(first).save(pictures / f"{engine}-{count}.png")
    return {"ms": 1000 * statistics.median(times), "renderer": renderer, "triangles": len(rig.mesh.triangles)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts", nargs="*", type=int, default=[256, 4096])
    parser.add_argument("--robot", type=Path, default=QUADRUPED, help="an MJCF file; the manual's quadruped by default")
    parser.add_argument("--frames", type=int, default=40, help="the most frames timed for one figure")
    parser.add_argument("--pictures", type=Path, help="a folder for a picture from each run")
    parser.add_argument("--one", choices=ENGINES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        print(json.dumps(measure(options.one, options.counts[0], options.robot, options.frames, options.pictures)))
        return
    passed_on = ["--robot", options.robot, "--frames", options.frames]
    if options.pictures:
        options.pictures.mkdir(parents=True, exist_ok=True)
        passed_on += ["--pictures", options.pictures]
    print("Median milliseconds a frame. robot-crowd is at reduced detail, and MuJoCo draws every triangle")
    print("".join(f"{title:>13}" for title in ("robots", *ENGINES, "speed-up")))
    for count in options.counts:
        ours, theirs = (in_own_process(__file__, engine, count, *passed_on) for engine in ENGINES)
        figures = (ours["ms"], theirs["ms"], theirs["ms"] / ours["ms"])
        print(f"{count:>13,}" + "".join(f"{figure:>13.1f}" for figure in figures), flush=True)
    renderers = " and ".join(sorted({ours["renderer"], theirs["renderer"]}))
    print(f"{options.robot.name}, {ours['triangles']:,} triangles a robot. Drawn by {renderers}")


if __name__ == "__main__":
    main()
