"""A compiled model's bodies and joints as nodes, and choosing which of a scene's trees make the robot."""

from collections import Counter

import numpy as np

from robots.formats import limits
from robots.formats.errors import listed
from robots.formats.mjcf.compiler import Compiled
from robots.formats.model import Model, Motion, Node
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import compose
from robots.rig.articulation import Joint, QposLayout

_FREE, _BALL, _SLIDE, _HINGE = range(4)


def placement(position: Floats, wxyz: Floats) -> Floats:
    return compose(np.concatenate([position, np.roll(wxyz, -1), np.ones(3)]))


def robot_trees(compiled: Compiled, shaped: Indices, model: Model) -> list[int]:
    """The top body of each tree that is drawn, the robot's own first. `shaped` are the bodies that have a shape.

    The robot is the tree with most joints. What is fixed to the world can go with a robot that is fixed to it too.
    """
    tree_of_joint, is_free = compiled.body_rootid[compiled.jnt_bodyid], compiled.jnt_type == _FREE
    free, joints = set(tree_of_joint[is_free].tolist()), Counter(tree_of_joint[~is_free].tolist())
    tops, seen = np.unique(compiled.body_rootid[1:]).tolist(), set(compiled.body_rootid[shaped].tolist())
    markers = {top for top in tops if compiled.body_mocapid[top] >= 0 and not joints[top]}
    robot = max(tops, key=lambda top: (top in seen, joints[top], top in free, top not in markers))
    fixed = [] if robot in free else [top for top in tops if top not in free and top not in markers and top != robot]
    left_out = sorted(seen - {robot, *fixed})
    if moving := [top for top in left_out if top in free or joints[top]]:
        names, own = _names(compiled, moving), _names(compiled, [robot])
        model.warn(f"a robot has one root, {own}, so what moves apart from it is left out: {names}")
    if still := sorted(set(left_out) - set(moving)):
        model.ignore(f"scenery and mocap bodies are left out: {_names(compiled, still)}")
    return [robot, *fixed]


def add_bodies(compiled: Compiled, trees: list[int], model: Model) -> dict[int, int]:
    """Fills in the model's nodes, joints and layout of `qpos`. Returns each drawn body's node."""
    bodies = np.flatnonzero(np.isin(compiled.body_rootid, trees)).tolist()
    limits.require_at_most(len(bodies), limits.BONES, "bones", model.source)
    drawn, base = np.isin(compiled.jnt_bodyid, bodies), trees[0]
    movers = np.flatnonzero(drawn & (compiled.jnt_type >= _SLIDE))
    model.joints = [_joint(compiled, joint) for joint in movers.tolist()]
    free = compiled.jnt_qposadr[drawn & (compiled.jnt_type == _FREE)].tolist()
    model.qpos = QposLayout(
        len(compiled.qpos0), free[0] if free else None, tuple(compiled.jnt_qposadr[movers].tolist())
    )
    if balls := np.flatnonzero(drawn & (compiled.jnt_type == _BALL)).tolist():
        model.warn(f"ball joints are held at rest: {listed([_joint(compiled, joint).name for joint in balls])}")

    node_of = {0: -1}
    from_world: Floats = np.eye(4)
    if base in compiled.jnt_bodyid[movers]:  # a root has no motion, and this base has, as a planar walker's does
        model.nodes.append(Node("world", -1))
        node_of[0] = 0
    for body in sorted(bodies, key=lambda body: body != base):
        parent = int(compiled.body_parentid[body])
        matrix = placement(compiled.body_pos[body], compiled.body_quat[body])
        matrix = matrix if parent else from_world @ matrix
        node, name = node_of[parent], compiled.name(compiled.name_bodyadr[body])
        # Each joint gets a node at its anchor, in the body's axes. The body is the last, if that is at its origin.
        at = np.zeros(3)
        for index in np.flatnonzero(compiled.jnt_bodyid[movers] == body).tolist():
            joint = model.joints[index]
            anchor = at if joint.slides else compiled.jnt_pos[movers[index]]
            motion = Motion(index, joint.slides, compiled.jnt_axis[movers[index]])
            model.nodes.append(Node(f"{name}/{joint.name}", node, matrix @ _shift(anchor - at), motion=motion))
            node, matrix, at = len(model.nodes) - 1, np.eye(4), anchor
        if node == node_of[parent] or at.any():
            model.nodes.append(Node(name, node, matrix @ _shift(-at)))
        model.nodes[-1].name, node_of[body] = name, len(model.nodes) - 1
        if node_of[0] < 0:  # the base is the root, so the other trees hang from it
            node_of[0], from_world = 0, np.linalg.inv(matrix)
    return {body: node_of[body] for body in bodies}


def body_label(compiled: Compiled, body: int) -> str:
    return compiled.name(compiled.name_bodyadr[body]) or f"body{body}"


def _names(compiled: Compiled, bodies: list[int]) -> str:
    return listed([body_label(compiled, body) for body in bodies])


def _joint(compiled: Compiled, joint: int) -> Joint:
    name = compiled.name(compiled.name_jntadr[joint]) or f"joint{joint}"
    bounds = compiled.jnt_range[joint].tolist() if compiled.jnt_limited[joint] else []
    rest = float(compiled.qpos0[compiled.jnt_qposadr[joint]])
    return Joint(name, bool(compiled.jnt_type[joint] == _SLIDE), rest, *bounds)


def _shift(offset: Floats) -> Floats:
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix
