"""Write rollouts of docs/quadruped.xml to try `robot-crowd play` on: python scripts/simulate-trot.py qpos.npy

Each robot trots in MuJoCo at its own pace and stride, for six seconds at 50 steps a second.
"""

import sys
from pathlib import Path

import mujoco
import numpy as np

ROBOTS, FPS, SECONDS = 400, 50, 6
DIAGONAL_PAIRS = np.array([0, 0.5, 0.5, 0])  # each leg's part of a cycle

model = mujoco.MjModel.from_xml_path(str(Path(__file__).parent.parent / "docs" / "quadruped.xml"))
random, qpos = np.random.default_rng(0), np.empty((FPS * SECONDS, ROBOTS, model.nq), np.float32)
for robot in range(ROBOTS):
    world, pace, stride = mujoco.MjData(model), random.uniform(1.5, 2.5), random.uniform(0.05, 0.3)
    phases = 2 * np.pi * (pace * np.arange(len(qpos))[:, None] / FPS + random.random() + DIAGONAL_PAIRS)
    lifts = 0.35 * np.maximum(np.sin(phases), 0)
    for step, targets in enumerate(np.stack([0 * lifts, stride * np.cos(phases) + lifts / 2, -lifts], axis=-1)):
        world.ctrl = targets.ravel()
        mujoco.mj_step(model, world, nstep=round(1 / (FPS * model.opt.timestep)))
        qpos[step, robot] = world.qpos
np.save(sys.argv[1], qpos)
