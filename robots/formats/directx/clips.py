"""AnimationSets as clips."""

from collections.abc import Callable
from functools import cache

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.tracks import TrsTrack
from robots.formats import limits
from robots.formats.directx.blocks import Block
from robots.formats.directx.document import Document
from robots.formats.directx.keys import Keys, read_keys, tick_rates
from robots.formats.errors import listed
from robots.formats.model import Model
from robots.geometry.arrays import Floats
from robots.geometry.transforms import decompose


def read_clips(document: Document, node_named: Callable[[str], int | None], model: Model) -> list[Clip]:
    """`model.nodes` are right-handed already. `node_named` may add to them."""
    sets = _sets(document)
    curves = _curves(document, [animation for _, animations in sets for animation in animations], model)
    targets = {animation: _target(animation) for animation in curves}
    rest = cache(lambda node: decompose(model.nodes[node].matrix))
    clips = []
    for block, animations in sets:
        channels: dict[int, dict[str, Curve]] = {}
        unbound = []
        for animation in (animation for animation in animations if curves[animation]):
            if (node := node_named(targets[animation])) is None:
                unbound.append(targets[animation])
            else:  # some exporters write one Animation for each kind of key
                channels.setdefault(node, {}).update(curves[animation])
        if unbound:
            model.warnings.append(f"{block.where}: no Frame is named {listed(unbound)}, so their animation is left out")
        elif not channels:
            model.ignored.append(f"{block.where}: it has no keys")
        if channels:
            tracks = {node: TrsTrack(rest(node), **found) for node, found in channels.items()}
            end = max(curve.times[-1] for track in tracks.values() for curve in track.curves())
            clips.append(Clip(block.name, max(float(end), 0.0), tracks))
    return clips


def _sets(document: Document) -> list[tuple[Block, list[Block]]]:
    """Each set and its Animations. Those that are in no set make one more, with no name."""
    blocks = [block for block in document.root.descendants() if block.kind == "animationset"]
    limits.require_at_most(len(blocks), limits.CLIPS, "clips", document.root.where)
    sets = [(block, document.members(block, "animation")) for block in blocks]
    held = {animation for _, animations in sets for animation in animations}
    free = [block for block in document.root.descendants() if block.kind == "animation" and block not in held]
    return [*sets, (document.root, free)] if free else sets


def _target(animation: Block) -> str:
    return next((child.name for child in animation.children if child.kind in ("", "frame")), animation.name)


def _curves(document: Document, animations: list[Block], model: Model) -> dict[Block, dict[str, Curve]]:
    """Each Animation's curves, by TrsTrack's field."""
    keys: dict[Block, list[Keys]] = {
        animation: list(filter(None, map(read_keys, animation.every("animationkey"))))
        for animation in dict.fromkeys(animations)
    }
    rates = tick_rates(document.root, [each.ticks for found in keys.values() for each in found], model)
    shared: dict[bytes, Floats] = {}
    curves: dict[Block, dict[str, Curve]] = {animation: {} for animation in keys}
    for animation, found in keys.items():
        for each in found:
            times = np.divide(each.ticks, rates[animation])
            times = shared.setdefault(times.tobytes(), times)
            for name, values in each.channels.items():
                curves[animation][name] = Curve.of(times, values, quaternion=name == "rotation")
    return curves
