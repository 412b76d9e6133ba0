"""Bringing an extra file's tracks into the character's space, where two exports of one skeleton differ.

One exporter leaves the up axis and the unit on a node above the bones, and another works them into the bones.
"""

from dataclasses import replace

import numpy as np

from robots.animation.tracks import ConvertedTrack, Track, TrsTrack, convert_trs
from robots.formats import limits
from robots.formats.model import Model, Node, ancestry
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN, ROTATION, SCALE, decompose, inverse, normalized, rotation_matrices

_CLOSE = 0.01  # two rotation matrices count as equal if no entry differs by more
_MOST_MISFIT = 0.4  # of a typical bone's offset; human skeletons of one convention differ by less


class Spaces:
    """Both models are standardized, and `matches` takes the extra file's nodes to the character's."""

    def __init__(self, model: Model, extra: Model, matches: dict[int, int]) -> None:
        self._ours, self._theirs, self._matches = model.nodes, extra.nodes, matches
        self._changes: dict[int, tuple[float, Floats]] = {}
        bound = {ours: theirs for theirs, ours in matches.items()}
        inner = [node for node in matches if model.nodes[matches[node]].parent in bound]
        offsets = np.array([[self._ours[matches[n]].matrix[:3, 3], self._theirs[n].matrix[:3, 3]] for n in inner])
        offsets = offsets.reshape(-1, 2, 3)
        # A clip file need not hold a rest pose. With no bones to compare, its tracks are taken as they are.
        self._offsets = offsets[(np.linalg.norm(offsets, axis=2) > 1e-6).all(1)]
        self._tops: dict[int, int] = {}  # the highest bound node at or above each, by the character's tree
        for node in matches if len(self._offsets) else ():
            self._tops[node] = [bound[above] for above in ancestry(model.nodes, matches[node]) if above in bound][-1]

    def fitted(self, node: int, track: Track) -> Track:
        """What the clip does not animate stays as the character has it."""
        scale, turn = self._change(node)
        if isinstance(track, TrsTrack) and (rest := self._ours[self._matches[node]].trs) is not None:
            track = replace(track, rest=convert_trs(rest, 1 / scale, inverse(turn)))
        return ConvertedTrack(track, scale, turn) if scale != 1 or turn[:3].any() else track

    def skeletons_differ(self) -> bool:
        """Whether most bones have another length or direction in the extra file."""
        if not len(self._offsets):
            return False
        ours, theirs = self._offsets[:, 0], self._offsets[:, 1]
        scales = {1.0, *(self._change(top)[0] for top in set(self._tops.values()))}
        misfits = (np.linalg.norm(ours - scale * theirs, axis=1) / np.linalg.norm(ours, axis=1) for scale in scales)
        return all(np.median(misfit) > _MOST_MISFIT for misfit in misfits)

    def offsets_agree(self) -> bool:
        """Whether all bones but the odd one, such as the hips, have the same offset in both files."""
        ours, theirs = self._offsets[:, 0], self._offsets[:, 1]
        scale = self._change(next(iter(self._tops), -1))[0]
        misfits = np.linalg.norm(ours - scale * theirs, axis=1) > _CLOSE * np.linalg.norm(ours, axis=1)
        return bool(misfits.sum() <= 0.1 * len(misfits))

    def leg_ratio(self) -> float:
        """The extra file's legs over the character's, in length; 1 if either shows none.

        Legs are the bones that point down in the lower half of the character at rest.
        """
        heights = {node: _world(self._ours, self._matches[node])[1, 3] for node in self._tops}
        middle = (min(heights.values(), default=0) + max(heights.values(), default=0)) / 2
        ours = theirs = 0.0
        for node, height in heights.items():
            our, their = self._ours[self._matches[node]], self._theirs[node]
            drop = _world(self._ours, our.parent)[1, 3] - height
            lengths = np.linalg.norm([our.matrix[:3, 3], their.matrix[:3, 3]], axis=1)
            if node != self._tops[node] and height <= middle and drop > 0 and lengths.min() > 1e-6:
                ours, theirs = ours + drop, theirs + drop * self._change(node)[0] * lengths[1] / lengths[0]
        return float(theirs / ours) if ours else 1.0

    def _change(self, node: int) -> tuple[float, Floats]:
        """The factor for a node's translation, and the turn that follows its transform."""
        if (top := self._tops.get(node)) is None:
            return 1.0, NO_TURN
        if top not in self._changes:
            ours = _world(self._ours, self._ours[self._matches[top]].parent)
            theirs = _world(self._theirs, self._theirs[top].parent)
            ours[:3, 3] = theirs[:3, 3] = 0
            between = np.linalg.pinv(ours) @ theirs
            self._changes[top] = self._scale(between), self._turn(top, between, ours[1])
        scale, turn = self._changes[top]
        return scale, turn if node == top else NO_TURN

    def _scale(self, between: Floats) -> float:
        """A character that was merely resized has bones as long as the clip's, so their lengths must agree."""
        scale = float(np.cbrt(abs(np.linalg.det(between[:3, :3]))))
        if not 1 / limits.MAGNITUDE < scale < limits.MAGNITUDE or abs(scale - 1) < 1e-3:
            return 1.0
        lengths = np.linalg.norm(self._offsets, axis=2)
        ratio = float(np.median(lengths[:, 0] / lengths[:, 1]))
        return scale if abs(np.log(ratio / scale)) < abs(np.log(ratio)) else 1.0

    def _turn(self, top: int, between: Floats, up: Floats) -> Floats:
        """The turn from one exporter's axes to the other's.

        It must be quarter turns that move the up axis, and the top bone must rest differently in the two files. Any
        other turn above the bones is the artist's, and is not undone.
        """
        change = decompose(between)
        cells, up = rotation_matrices(change[ROTATION]), normalized(up[:3])
        rests = decompose(np.array([self._ours[self._matches[top]].matrix, self._theirs[top].matrix]))
        ours, theirs = rotation_matrices(rests[:, ROTATION])
        of_axes = np.allclose(cells, cells.round(), atol=_CLOSE) and change[SCALE].min() > 0
        if of_axes and not np.allclose(cells @ up, up, atol=_CLOSE) and not np.allclose(ours, theirs, atol=_CLOSE):
            return change[ROTATION]
        return NO_TURN


def _world(nodes: list[Node], node: int) -> Floats:
    """A node's transform in the world, at rest. One too large to draw, which is refused later, is left out."""
    world = np.eye(4)
    for above in ancestry(nodes, node):
        world = nodes[above].matrix @ world
    return world if np.abs(world).max() < 1e30 else np.eye(4)
