"""Model: what every reader makes of a file, still in the file's own unit, up axis and node order."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from robots.animation.clip import Clip
from robots.formats import limits
from robots.formats.errors import printable
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import NO_TURN, axis_angle, transform_normals, transform_points
from robots.rig.articulation import Joint, QposLayout
from robots.rig.material import Material

# The quaternion that brings each up axis to +Y.
UP_TURNS = {"X": axis_angle((0, 0, 1), np.pi / 2), "Y": NO_TURN, "Z": axis_angle((1, 0, 0), -np.pi / 2)}


class Motion(NamedTuple):
    """How a joint moves a node from its rest pose: by `gain` times the joint's distance from its own rest value."""

    joint: int  # an index into Model.joints
    slides: bool
    axis: Floats  # (3,) in the node's own space, of any length but 0
    gain: float = 1.0  # not 1 for a mimic


@dataclass(eq=False)
class Node:
    name: str
    parent: int  # an index into Model.nodes, before or after this node; -1 for a root
    matrix: Floats = field(default_factory=lambda: np.eye(4))  # local, at rest
    trs: Floats | None = None  # (10,) the same, where the file splits it itself
    aliases: tuple[str, ...] = ()  # other names by which an extra clip file may bind
    motion: Motion | None = None
    role: str = ""  # its part in a humanoid body, such as "leftUpperArm", where the file states that


@dataclass(eq=False)
class Skin:
    """What moves a part's vertices. Influences may repeat a joint, be many, and not sum to 1."""

    nodes: Indices  # (J,) into Model.nodes
    inverse_binds: Floats  # (J, 4, 4) from the part's positions to each node's space
    joints: Indices  # (V, K) into `nodes`
    weights: Floats  # (V, K); a vertex with no weight follows the part's own node


@dataclass(eq=False)
class Part:
    """Triangles of one material. Equal vertices are merged and unused ones dropped later, so either may occur."""

    node: int
    positions: Floats  # (V, 3)
    triangles: Indices  # (T, 3), counter-clockwise from the front
    material: Material
    normals: Floats | None = None  # (V, 3); computed where missing, smooth across shared vertices
    uvs: Floats | None = None  # (V, 2); v = 0 is the top of the image
    colors: Floats | None = None  # (V, 4) linear
    skin: Skin | None = None
    name: str = ""  # of the mesh that it belongs to, where its node's name does not tell that mesh from others

    def transformed(self, matrix: Floats) -> "Part":
        """With a (4, 4) matrix worked into its vertices. A mirror reverses the triangles, so fronts stay outside."""
        return replace(
            self,
            positions=transform_points(matrix, self.positions),
            normals=None if self.normals is None else transform_normals(matrix, self.normals),
            triangles=self.triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else self.triangles,
        )


@dataclass(eq=False)
class Model:
    source: str  # the file's name, for messages
    nodes: list[Node] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    clips: list[Clip] = field(default_factory=list)  # tracks are by node; an unnamed clip's name is ""
    # Not None for a real robot. It is in metres, and has one root node, which has no motion; no node is scaled.
    joints: list[Joint] | None = None
    qpos: QposLayout | None = None
    unit: float = 1.0  # metres
    turn: Floats = field(default_factory=lambda: NO_TURN)  # the quaternion that brings the file's up axis to +Y
    warnings: list[str] = field(default_factory=list)  # what will look wrong; each becomes a UserWarning
    ignored: list[str] = field(default_factory=list)  # what was left out harmlessly; only `inspect` shows it

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.source}: {message}")

    def ignore(self, message: str) -> None:
        self.ignored.append(f"{self.source}: {message}")

    def add_notes_of(self, other: "Model") -> None:
        self.warnings += other.warnings
        self.ignored += other.ignored

    def distinct_warnings(self) -> list[str]:
        return [printable(message) for message in dict.fromkeys(self.warnings)]

    def notes(self) -> tuple[str, ...]:
        """The warnings and what was ignored, each once."""
        return tuple(printable(note) for note in dict.fromkeys(self.warnings + self.ignored))


def ancestry(nodes: list[Node], node: int, most: int = limits.NESTING) -> list[int]:
    """A node and its nearest ancestors. `most` also cuts short a cycle, which is refused later."""
    chain: list[int] = []
    while node >= 0 and len(chain) < most:
        chain.append(node)
        node = nodes[node].parent
    return chain
