"""Adding the clips of an extra file to a character, by matching the names of nodes."""

import re
from dataclasses import replace
from pathlib import Path

from robots.formats.errors import LoadError, listed
from robots.formats.files import folded
from robots.formats.model import Model, Node


def bind_clips(model: Model, extra: Model, path: Path) -> None:
    """Both models are standardized. The only clip of a file, or an unnamed one, takes the file's stem."""
    animated = sorted({node for clip in extra.clips for node in clip.tracks})
    if not animated:
        raise LoadError(f"{extra.source}: there is no animation in it to add to {model.source}")
    matches = _match(model.nodes, extra.nodes, animated)
    unbound = [extra.nodes[node].name for node in animated if node not in matches]
    if 2 * len(matches) < len(animated):
        raise LoadError(
            f"{extra.source}: the clip is for another skeleton; only {len(matches)} of its {len(animated)} animated "
            f"nodes are in {model.source}, which has no {listed(unbound)}"
        )
    if unbound:
        extra.warn(f"{model.source} has no {listed(unbound)}, so their animation is left out")
    for clip in extra.clips:
        tracks = {matches[node]: track for node, track in clip.tracks.items() if node in matches}
        model.clips.append(
            replace(clip, name=clip.name if len(extra.clips) > 1 and clip.name else path.stem, tracks=tracks)
        )
    model.warnings += extra.warnings
    model.ignored += extra.ignored


def _match(ours: list[Node], theirs: list[Node], wanted: list[int]) -> dict[int, int]:
    """Their node to ours, one to one: by name, then by alias, then with case and an exporter's prefix left out."""
    matches: dict[int, int] = {}
    for keys_of in (lambda n: [n.name], lambda n: [n.name, *n.aliases], lambda n: map(_bare, (n.name, *n.aliases))):
        candidates: dict[str, list[int]] = {}
        for index, node in enumerate(ours):
            for key in set(keys_of(node)) - {""}:
                candidates.setdefault(key, []).append(index)
        taken = set(matches.values())
        for index in (index for index in wanted if index not in matches):
            free = [
                ours_index
                for key in keys_of(theirs[index])
                for ours_index in candidates.get(key, [])
                if ours_index not in taken
            ]
            if free:
                # Names repeat, as between a bone and the mesh on it; the one with the same ancestors is meant.
                lineage = _lineage(theirs, index)
                matches[index] = max(free, key=lambda candidate: _shared(_lineage(ours, candidate), lineage))
                taken.add(matches[index])
    return matches


def _bare(name: str) -> str:
    """`mixamorig1:Left_Arm`, `mixamorig_LeftArm` and `Armature|LeftArm` are all `leftarm`."""
    last = re.split(r"[:|]", folded(name))[-1]
    return re.sub(r"^(armature)?(mixamorig\d*)?(?=.)", "", re.sub(r"[\W_]", "", last))


def _lineage(nodes: list[Node], index: int) -> list[str]:
    names: list[str] = []
    while index >= 0 and len(names) < 8:
        names.append(_bare(nodes[index].name))
        index = nodes[index].parent
    return [*names, ""]


def _shared(a: list[str], b: list[str]) -> int:
    return next((depth for depth, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), len(a))
