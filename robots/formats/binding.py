"""Adding the clips of an extra file to a character, by matching the names of nodes."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from robots.animation.clip import Clip
from robots.animation.tracks import TrsTrack
from robots.formats.errors import RETARGET_ADVICE, LoadError, OtherSkeletonError, listed
from robots.formats.files import folded
from robots.formats.model import Model, Node, ancestry
from robots.formats.spaces import Spaces

# Names come before aliases, which exporters often just number: `joint3` may be another bone in the next file.
_KEYS: tuple[Callable[[Node], list[str]], ...] = (
    lambda node: [node.name],
    lambda node: [bare_name(node.name)],
    lambda node: [node.name, *node.aliases],
    lambda node: [bare_name(name) for name in (node.name, *node.aliases)],
)
_MOST_COMPARED = 64  # nodes of one name; past that they pair up in file order
_NUMBERED = re.compile(r"(?!Object_)(?P<stem>.+)_(?P<number>[0-9]+)")  # Sketchfab names its meshes Object_7 and so on
_MOST_LEG_MISFIT = 0.05


def animated_nodes(model: Model, extra: Model) -> list[int]:
    if not (animated := sorted({node for clip in extra.clips for node in clip.tracks})):
        raise LoadError(f"{extra.source}: there is no animation in it to add to {model.source}")
    return animated


def named_clips(clips: list[Clip], name: str) -> list[Clip]:
    """A file's only clip, and any that it leaves unnamed, take `name`."""
    return [replace(clip, name=clip.name if len(clips) > 1 and clip.name else name) for clip in clips]


def is_same_skeleton(model: Model, extra: Model) -> bool:
    """Whether every animated node is the character's, and rests as far from its parent and in the same direction."""
    animated = animated_nodes(model, extra)
    matches = _match_numbered(model.nodes, extra.nodes, animated)
    return len(matches) == len(animated) and Spaces(model, extra, matches).offsets_agree()


def bind_clips(model: Model, extra: Model, path: Path) -> None:
    """Both models are standardized."""
    animated = animated_nodes(model, extra)
    matches = _match_numbered(model.nodes, extra.nodes, animated)
    unbound = [extra.nodes[node].name for node in animated if node not in matches]
    if 2 * len(matches) < len(animated):
        raise OtherSkeletonError(
            f"{extra.source}: the clip is for another skeleton; only {len(matches)} of its {len(animated)} animated "
            f"nodes are in {model.source}, which has no {listed(unbound)}; {RETARGET_ADVICE}"
        )
    if unbound:
        extra.warn(f"{model.source} has no {listed(unbound)}, so their animation is left out")
    spaces = Spaces(model, extra, matches)
    if spaces.skeletons_differ():
        extra.warn(f"its bones have other lengths or directions than those of {model.source}; {RETARGET_ADVICE}")
    elif abs((legs := spaces.leg_ratio()) - 1) > _MOST_LEG_MISFIT and _keys_translations(extra):
        extra.warn(
            f"it was made for legs {abs(legs - 1):.0%} {'longer' if legs > 1 else 'shorter'} than those of "
            f"{model.source}, so the feet may miss the floor or the bones stretch; {RETARGET_ADVICE}"
        )
    for clip in named_clips(extra.clips, path.stem):
        tracks = {matches[node]: spaces.fitted(node, track) for node, track in clip.tracks.items() if node in matches}
        model.clips.append(replace(clip, tracks=tracks))
    model.add_notes_of(extra)


def _keys_translations(extra: Model) -> bool:
    """Rotations alone fit bones of any length."""
    tracks = (track for clip in extra.clips for track in clip.tracks.values())
    return any(not isinstance(track, TrsTrack) or track.translation is not None for track in tracks)


def _match_numbered(ours: list[Node], theirs: list[Node], wanted: list[int]) -> dict[int, int]:
    """Sketchfab appends a count to every name, as in `Hips_01`, but a bone may really be named `spine_01`.

    So the numbers of one file, or of both, are dropped only if more nodes then bind.
    """
    matches = _match(ours, theirs, wanted)
    if len(matches) == len(wanted):
        return matches
    (our_stems, ours_counted), (their_stems, theirs_counted) = _unnumbered(ours), _unnumbered(theirs)
    readings = [(our_stems, theirs), (ours, their_stems)]
    if ours_counted and theirs_counted:
        readings.append((our_stems, their_stems))
    return max([matches, *(_match(*reading, wanted) for reading in readings)], key=len)


def _unnumbered(nodes: list[Node]) -> tuple[list[Node], bool]:
    """The nodes with such numbers dropped, and whether these look like a count that runs through the whole file.

    If they do not, names that differ only in their number keep it.
    """
    found = {index: split for index, node in enumerate(nodes) if (split := _NUMBERED.fullmatch(node.name))}
    stems = Counter(found[index]["stem"] if index in found else node.name for index, node in enumerate(nodes))
    unique = {index: split for index, split in found.items() if stems[split["stem"]] == 1}
    counted = len({split["number"] for split in unique.values()}) > max(1, len(found) / 2)
    renamed = list(nodes)
    for index, split in (found if counted else unique).items():
        renamed[index] = replace(nodes[index], name=split["stem"], aliases=(split[0], *nodes[index].aliases))
    return renamed, counted


def _match(ours: list[Node], theirs: list[Node], wanted: list[int]) -> dict[int, int]:
    """Their node to ours, one to one."""
    our_lineages, their_lineages = _lineages(ours), _lineages(theirs)
    matches: dict[int, int] = {}
    taken: set[int] = set()
    for keys_of in _KEYS:
        candidates: dict[str, list[int]] = {}
        for index, node in enumerate(ours):
            for key in set(keys_of(node)) - {""}:
                candidates.setdefault(key, []).append(index)
        for index in (index for index in wanted if index not in matches):
            named = (found for key in keys_of(theirs[index]) for found in candidates.get(key, []) if found not in taken)
            if free := list(islice(named, _MOST_COMPARED)):
                # Names repeat, as between a bone and the mesh on it; the one with the same ancestors is meant.
                lineage = their_lineages[index]
                matches[index] = max(free, key=lambda candidate: _shared(our_lineages[candidate], lineage))
                taken.add(matches[index])
    return matches


def bare_name(name: str) -> str:
    """`mixamorig1:Left_Arm`, `mixamorig_LeftArm` and `Armature|LeftArm` are all `leftarm`."""
    last = re.split(r"[:|]", folded(name))[-1]
    return re.sub(r"^(armature)?(mixamorig\d*)?(?=.)", "", re.sub(r"[\W_]", "", last))


def _lineages(nodes: list[Node]) -> list[list[str]]:
    """Each node's bare name, and those of its nearest ancestors."""
    names = [bare_name(node.name) for node in nodes]
    return [[*(names[above] for above in ancestry(nodes, index, 8)), ""] for index in range(len(nodes))]


def _shared(a: list[str], b: list[str]) -> int:
    return next((depth for depth, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
