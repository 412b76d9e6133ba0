"""Signs that rollouts are not what they were said to be: another quaternion order, or degrees."""

import numpy as np

from robots.character.rig import Rig
from robots.crowd.arguments import LARGEST
from robots.crowd.joints import articulation_of, at_rest
from robots.formats.errors import listed
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import inverse, multiply
from robots.replay.rollouts import QUATERNION_ORDERS, Rollouts

_STEPS, _ROBOTS = 8, 256  # that are looked at
_NEARLY_ALL = 0.9
_LEVEL = 0.85  # the cosine of a tilt that still counts as upright


def doubts_about(rollouts: Rollouts, rig: Rig, columns: Indices, is_order_known: bool) -> list[str]:
    """`columns` are the joints', and then the root's, with its quaternion as x, y, z and w."""
    steps, count, _ = rollouts.qpos.shape
    some = np.linspace(0, steps - 1, _STEPS).astype(int)
    rows = rollouts.qpos[:, :: 1 + count // _ROBOTS][some][..., columns].astype(float)
    is_good, width = (np.abs(rows) <= LARGEST).all(2), len(rig.joints)
    if not is_good.any():
        return ["every row that was sampled has a missing or endless value, which hides its robot"]
    doubts = [_degrees(rows[is_good][:, :width], rig)]
    if len(columns) > width and len(starts := rows[0, is_good[0] & rows[0, :, -4:].any(1), -4:]):
        lengths = np.linalg.norm(starts, axis=1, keepdims=True)
        if np.mean(np.abs(lengths - 1) < 0.1) < 0.5:
            doubts.append("the root's quaternions are not of length 1; a row must start with x, y, z and then one")
        elif not is_order_known:
            doubts.append(_other_order(starts / np.maximum(lengths, 1e-9), rollouts.quaternion, rig))
    return [doubt for doubt in doubts if doubt]


def _degrees(values: Floats, rig: Rig) -> str | None:
    """A wheel may turn any number of times, and a simulation that blew up goes far beyond 360."""
    joints = articulation_of(rig).joints
    limited = [k for k, joint in enumerate(joints) if not joint.slides and max(-joint.low, joint.high) < 7]
    usual = np.quantile(np.abs(values), 0.75, axis=0)
    beyond = [joints[k].name for k in limited if max(-joints[k].low, joints[k].high, 2) * 2 < usual[k] <= 360]
    if not beyond or len(beyond) < len(limited) / 4:
        return None
    return f"the angles look like degrees, and must be radians: {listed(beyond, 3)} go far beyond their limits"


def _other_order(starts: Floats, order: str, rig: Rig) -> str | None:
    other = "xyzw" if order == "wxyz" else "wxyz"
    as_other = starts[:, np.argsort(QUATERNION_ORDERS[order])][:, QUATERNION_ORDERS[other]]
    rest = multiply(inverse(articulation_of(rig).upright), at_rest(rig).root_rotation)
    turns = multiply(np.array([starts, as_other]), inverse(rest))  # from the pose that the file gives the root
    upright, otherwise = np.mean(1 - 2 * (turns[..., :2] ** 2).sum(-1) > _LEVEL, axis=1)
    if otherwise < _NEARLY_ALL:
        return None
    advice = f'if the order is {other}, give `quaternion="{other}"` (--quaternion {other})'
    if upright < 0.6:
        return f"read as {order}, robots start tilted or upside down, and read as {other}, upright; {advice}"
    # No turn at all in xyzw is half a turn about z in wxyz, which is upright too.
    if np.mean(np.abs(turns[1, :, 3]) > 0.97) >= _NEARLY_ALL:
        return f"read as {order}, robots start facing backward, and read as {other}, forward; {advice}"
    return None
