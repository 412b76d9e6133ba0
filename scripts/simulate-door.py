"""Write door.csv and door.wkt into a folder: a crowd that presses through a door, by a small social force model."""

import sys
from pathlib import Path

import numpy as np
import shapely

PEOPLE, SECONDS, STEP, STEPS_A_ROW = 70, 30, 0.01, 10
RADIUS, REACTION = 0.25, 0.5  # metres, seconds

plan = shapely.box(-11, -3.5, 7, 3.5) - shapely.box(-0.1, 0.65, 0.1, 4) - shapely.box(-0.1, -4, 0.1, -0.65)
random = np.random.default_rng(3)
enters = np.arange(PEOPLE) * 0.22
lanes = (np.arange(PEOPLE) * 0.618 % 1 - 0.5) * 5.6
goals = np.column_stack([np.full(PEOPLE, 7.0), random.uniform(-3, 3, PEOPLE)])
wished = random.uniform(1.1, 1.6, (PEOPLE, 1))
xy, velocity = np.column_stack([np.full(PEOPLE, -10.4), lanes]), wished * (1, 0)


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def push(offsets, touching, reach):
    return 6 * unit(offsets) * np.exp((touching - np.linalg.norm(offsets, axis=-1, keepdims=True)) / reach)


rows = []
for step in range(round(SECONDS / STEP)):
    (ids,) = np.nonzero((enters <= step * STEP) & (xy[:, 0] < 6.4))
    here = xy[ids]
    heading = unit(np.where(here[:, :1] < 0, (0.4, 0), goals[ids]) - here)
    apart = here[:, None] - here
    heeded = 0.65 - 0.35 * (unit(apart) * heading[:, None]).sum(-1, keepdims=True)  # those ahead count for more
    wall = shapely.get_coordinates(shapely.shortest_line(shapely.points(here), plan.boundary))[1::2]
    force = (heeded * push(apart, 2 * RADIUS, 0.12)).sum(1) + push(here - wall, RADIUS, 0.06)
    velocity[ids] += STEP * (force + (wished[ids] * heading - velocity[ids]) / REACTION)
    xy[ids] += STEP * velocity[ids]
    if step % STEPS_A_ROW == 0:
        rows.append(np.column_stack([np.full(len(ids), step * STEP), ids, here]))

folder = Path(sys.argv[1])
np.savetxt(folder / "door.csv", np.concatenate(rows), "%.2f,%d,%.3f,%.3f", header="time,id,x [m],y [m]", comments="")
(folder / "door.wkt").write_text(plan.wkt, encoding="utf-8")
