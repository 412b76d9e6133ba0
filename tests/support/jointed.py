"""A random tree of boxes on hinges and slides, and its kinematics worked out the plain way."""

import numpy as np

from robots.formats.assemble import assemble, standardize
from robots.formats.model import UP_TURNS, Model, Motion, Node, Part
from robots.geometry.transforms import axis_angle, compose, normalized
from robots.rig.articulation import Joint
from robots.rig.material import Material

_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1
_QUADS = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])
Z_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])


def matrix(position=(0, 0, 0), xyzw=(0, 0, 0, 1)):
    return compose(np.concatenate([position, xyzw, (1, 1, 1)]).astype(float))


def random_model(seed, links=7, carriers=0):
    """The first `carriers` links have no shape, as a planar base has none. The last link mimics the first joint."""
    random, model = np.random.default_rng(seed), Model("tree", joints=[], turn=UP_TURNS["Z"])
    for link in range(links):
        parent = link - 1 if link <= carriers else int(random.integers(carriers, link))
        place = random.normal(0, 0.2, 3) if link else (0, 0, 0.8)
        node = Node(f"link{link}", parent, matrix(place, normalized(random.normal(0, 1, 4))))
        if link == links - 1:
            node.motion = Motion(0, False, random.normal(0, 1, 3), gain=-2.0)
        elif link and link != 4:
            node.motion = Motion(len(model.joints), link % 2 == 1 and link < 4, random.normal(0, 1, 3))
            model.joints.append(Joint(f"joint{link}", node.motion.slides, rest=0.25, low=-1, high=1))
        model.nodes.append(node)
        if link >= carriers:
            box = (_CORNERS - 0.5) * random.uniform(0.1, 0.5, 3)
            model.parts.append(Part(link, box, _QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), Material("paint")))
    return model


def random_robot(seed, **shape):
    standardize(model := random_model(seed, **shape))
    return assemble(model, "tree", lambda *_: None)


def link_transforms(model, values, root):
    """By name, in our axes."""
    found = [Z_UP @ root]
    for node in model.nodes[1:]:
        local = node.matrix
        if motion := node.motion:
            amount = motion.gain * (values[motion.joint] - model.joints[motion.joint].rest)
            axis = normalized(motion.axis)
            local = local @ (matrix(amount * axis) if motion.slides else matrix(xyzw=axis_angle(axis, amount)))
        found.append(found[node.parent] @ local)
    return {node.name: each for node, each in zip(model.nodes, found, strict=True)}


def write_chain(path, joints):
    """A URDF of boxes, one on top of the other, on hinges of these names."""
    shape = '<visual><origin xyz="0 0 0.1"/><geometry><box size="0.2 0.2 0.2"/></geometry></visual>'
    links = "".join(f'<link name="{link}">{shape}</link>' for link in range(len(joints) + 1))
    hinges = "".join(
        f'<joint name="{name}" type="revolute"><parent link="{link}"/><child link="{link + 1}"/>'
        '<origin xyz="0 0 0.2"/><limit lower="-1" upper="1"/></joint>'
        for link, name in enumerate(joints)
    )
    path.write_text(f'<robot name="chain">{links}{hinges}</robot>', encoding="utf-8")
    return path
