"""AnimationManager: every clip of a rig, held once for all robots."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from robots.animation.baking import ERROR_BOUND, BakedClip, bake_all
from robots.animation.clip import Clip
from robots.animation.keyframes import Keyframes
from robots.animation.travel import travelling_bone, travels_of
from robots.geometry.arrays import Floats, read_only
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

REST = 0  # the index of the rest pose, which plays like a still clip; named clips count from 1


class AnimationManager(Mapping[str, Clip]):
    """A read-only mapping from name to Clip, in file order, with each clip baked for playback."""

    def __init__(
        self, skeleton: Skeleton, mesh: Mesh, clips: Sequence[Clip], on_baked: Callable[[int], None] = lambda _: None
    ) -> None:
        self._clips = {clip.name: clip for clip in clips}
        self._indices = {name: index for index, name in enumerate(self._clips, REST + 1)}
        rest = mesh.skin(skeleton.rest_pose())
        self.size = max(float(np.linalg.norm(np.ptp(rest, axis=0))), 1e-9)  # the rest pose's diagonal, metres

        # The tuples below are by clip index.
        every = [Clip("", 0.0, {}), *clips]
        baked: list[BakedClip] = []
        for rows in bake_all(every, skeleton, mesh, ERROR_BOUND * self.size):
            baked.append(rows)
            on_baked(len(baked) - 1)
        self.names: tuple[str | None, ...] = (None, *self._clips)
        self.durations = read_only(np.array([clip.duration for clip in every]))
        self.baked = tuple(baked)
        self.travels = travels_of(baked, skeleton, mesh, self.size)
        self.travelling_bone = travelling_bone(baked, skeleton, mesh)
        self.keyframes = Keyframes.of(baked, self.travels)

    def __getitem__(self, name: str) -> Clip:
        return self._clips[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._clips)

    def __len__(self) -> int:
        return len(self._clips)

    def __repr__(self) -> str:
        return f"<AnimationManager {list(self)}>"

    def index(self, name: str) -> int:
        """A clip's index in the baked tables. Raises ValueError, listing the clips, for an unknown name."""
        if not isinstance(name, str) or name not in self._indices:
            known = f"the clips are: {', '.join(self)}" if self else "this character has no clips"
            raise ValueError(f"there is no clip named {name!r}; {known}")
        return self._indices[name]

    def travel(self, index: int, time: float) -> Floats:
        """(3,) what playing in place subtracts from a clip's pose at a time."""
        row, following, share = self.baked[index].locate(time)
        return self.travels[index][row] * (1 - share) + self.travels[index][following] * share

    @property
    def keyframe_bytes(self) -> int:
        return sum(curve.nbytes for curve in {curve for clip in self.values() for curve in clip.curves()})

    @property
    def baked_bytes(self) -> int:
        return sum(rows.nbytes for rows in self.baked)
