"""The Rig: everything that robots of one kind share."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from robots.animation.manager import AnimationManager
from robots.character.variants import Patterns, chosen, varied
from robots.geometry.arrays import Floats
from robots.geometry.transforms import to_model_space
from robots.rig.articulation import Articulation
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

_T = TypeVar("_T")


@dataclass(frozen=True)
class BoneMap:
    """How one file's clips were retargeted."""

    source: str  # the file's name
    pairs: tuple[tuple[str, str, str], ...]  # a role, the source's bone, and ours
    left_out: tuple[str, ...]  # the source's bones that move, and that none of ours follows
    undriven: tuple[str, ...]  # our bones that carry a mesh, and only go along with their parents
    clips: tuple[str, ...] = ()
    borrowed: bool = False  # whether these are the bundled robot's clips, lent to a character that was given none


@dataclass(frozen=True, eq=False, repr=False)
class Rig:
    """A skeleton, a mesh and its clips, in the file's own metres. Made by `robots.load`, and never changed."""

    name: str
    skeleton: Skeleton
    mesh: Mesh
    animations: AnimationManager
    notes: tuple[str, ...] = ()  # what the files hold that was ignored or did not bind
    articulation: Articulation | None = None  # of a robot from URDF or MJCF
    bone_maps: tuple[BoneMap, ...] = ()  # one for each file that was retargeted

    @property
    def joints(self) -> tuple[str, ...]:
        """The names of the hinges and slides that `Crowd.set_joints` moves, in file order."""
        return tuple(joint.name for joint in self.articulation.joints) if self.articulation else ()

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of its meshes, in file order. Meshes of one name are one part."""
        return self.mesh.parts

    def variant(self, *, hide: Patterns = (), tint: Patterns = ()) -> "Rig":
        """A Rig with the same skeleton, clips and textures, without the parts and materials that `hide` matches.

        With `tint`, only those that it matches take the robots' colours. Each is a name, a shell pattern such as
        "*Shield", or a list of them. Raises ValueError for one that matches nothing, and if all would be hidden.
        """
        hidden, tinted = chosen(self.mesh, hide, tint)
        return replace(self, mesh=varied(self.mesh, hidden, tinted)) if hidden or tinted else self

    def vertices(self, clip: str | None = None, time: float = 0.0) -> Floats:
        """(V, 3) vertices, exact from the keyframes; the rest pose with no clip. `time` is clamped to the clip."""
        local = self.skeleton.rest
        if clip is not None:
            self.animations.index(clip)
            if np.isnan(time):
                raise ValueError("time must be a number of seconds, not NaN")
            local = self.animations[clip].matrices(self.skeleton, np.array([time], float))[0]
        return self.mesh.skin(to_model_space(local, self.skeleton.parents))

    def __deepcopy__(self, memo: dict[int, object]) -> "Rig":
        return self  # it never changes, so the copies of a crowd can share it

    def __repr__(self) -> str:
        counts = f"{len(self.skeleton)} bones, {len(self.mesh.triangles)} triangles, {len(self.animations)} clips"
        return f"<Rig {self.name!r}: {counts}>"


def once_a_rig(measure: Callable[[Rig], _T]) -> Callable[[Rig], _T]:
    """Keep what a function finds for as long as its rig lives. `functools.cache` would keep the rig alive too."""
    known: WeakKeyDictionary[Rig, _T] = WeakKeyDictionary()

    @wraps(measure)
    def ask(rig: Rig) -> _T:
        if rig not in known:
            known[rig] = measure(rig)
        return known[rig]

    return ask
