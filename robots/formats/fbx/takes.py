"""A file's takes: their names and times, and the keys that their layers hold for each node."""

import re
from dataclasses import dataclass, field

import numpy as np

from robots.animation.curve import Curve
from robots.formats import limits
from robots.formats.errors import quoted
from robots.formats.fbx.channels import PROPERTIES, SCALING, Keys, Layer, merged
from robots.formats.fbx.curves import MOST_KEYS, Curves, constant, extended
from robots.formats.fbx.document import Document, Object
from robots.formats.model import Model
from robots.formats.numbers import require_finite

_AXES = ("d|X", "d|Y", "d|Z")
_MOST_LAYERS = 256  # in a take
_MOST_CHANNELS = 1_000_000
# What Mixamo, Maya, 3ds Max and Unreal call every take. Blender puts the armature before it, and the layer after.
_STOCK_NAME = re.compile(r"(?i)(^|\|)(mixamo\.com|take[ _]?0*1|unreal take|default take)(\||$)")


@dataclass(eq=False)
class Take:
    name: str
    start: float  # seconds
    stop: float
    keys: dict[Object, dict[str, list[Keys]]] = field(default_factory=dict)  # by node and property


def read_takes(document: Document, model: Model) -> list[Take]:
    """Those that have curves. Mixamo adds one that has none."""
    stacks = document.every("AnimationStack")
    limits.require_at_most(len(stacks), limits.CLIPS, "clips", document.source)
    reader = _Reader(document, model)
    takes = [take for stack in stacks if (take := reader.take(stack))]
    stock = [take for take in takes if _STOCK_NAME.search(take.name)]
    if len(takes) > 1:
        stock = [take for take in stock if take.name == "mixamo.com"]
    if len(stock) == 1:
        stock[0].name = ""  # the file's name says more
    return takes


def _keyed_span(curves: list[Curve]) -> tuple[float, float]:
    return float(min(curve.times[0] for curve in curves)), float(max(curve.times[-1] for curve in curves))


class _Reader:
    def __init__(self, document: Document, model: Model) -> None:
        self._document, self._model, self._curves = document, model, Curves(document)
        summaries = document.root.child("Takes").every("Take")
        self._listed_times = {take.text(): take.child("LocalTime").numbers() for take in summaries}

    def take(self, stack: Object) -> Take | None:
        layers = stack.sources("AnimationLayer")
        limits.require_at_most(len(layers), _MOST_LAYERS, "layers", stack.where)
        groups = {layer: layer.sources("AnimationCurveNode") for layer in layers}
        self._document.spend(sum(map(len, groups.values())), _MOST_CHANNELS, "channels")
        sources = (source for held in groups.values() for group in held for source in group.sources("AnimationCurve"))
        if not (curves := [curve for source in sources if (curve := self._curves.of(source))]):
            return None
        take = Take(stack.name, *self._times(stack, curves))
        limits.require_at_most(take.stop - take.start, limits.CLIP_SECONDS, "seconds", stack.where)
        for index, layer in enumerate(layers):
            if index == 0 or not layer.number("Mute", 0):
                blending = self._layer(layer) if index else None
                for group in groups[layer]:
                    self._add(take, group, blending)
        return take

    def _times(self, stack: Object, curves: list[Curve]) -> tuple[float, float]:
        """The take's own start and stop, from the first place that has them, or else its first and last key."""
        local, reference = (
            [next(iter(stack.raw_numbers(kind + end)), 0) for end in ("Start", "Stop")]
            for kind in ("Local", "Reference")
        )
        stated = (local, self._listed_times.get(stack.name, []), reference)
        if (ticks := next((each for each in stated if len(each) == 2 and each[1] > each[0]), None)) is None:
            return _keyed_span(curves)
        start, stop = map(float, require_finite(np.array(ticks, float) / self._document.ticks, stack.where))
        if not (moving := [curve for curve in curves if not curve.is_constant]):
            return start, stop
        # Maya writes its time slider's range, which may have been left at the first second.
        first, last = _keyed_span(moving)
        if first >= stop:
            return first, last
        if last - stop > 3 * (stop - start):
            self._model.warn(
                f"take {quoted(stack.name)} ends at {stop:.3g} s, so its keys from there to {last:.3g} s are not "
                "played; to have them, export it with a longer range"
            )
        return start, stop

    def _layer(self, layer: Object) -> Layer:
        groups = (group for group, fed in layer.links("AnimationCurveNode") if fed == "Weight")
        keyed = (self._curves.of(source) for group in groups for source in group.sources("AnimationCurve"))
        return Layer(
            next(filter(None, keyed), None) or constant(np.array([float(layer.number("Weight", 100))])),
            additive=layer.number("BlendMode", 0) == 0,
            composes_rotations=layer.number("RotationAccumulationMode", 0) == 0,
            multiplies_scales=layer.number("ScaleAccumulationMode", 0) == 0,
        )

    def _add(self, take: Take, group: Object, layer: Layer | None) -> None:
        """`group` is a curve node: the curves of one property, and its values on the axes that have none."""
        curves = {
            axis: extended(curve, source, take.start, take.stop, self._document)
            for source, axis in group.links("AnimationCurve")
            if (curve := self._curves.of(source))
        }
        moves = not all(curve.is_constant for curve in curves.values())
        if moves and group.links("Deformer", outward=True):
            self._model.warn(f"clip {quoted(take.name)} animates blend shapes, which stay at their default weights")
        for node, name in group.links("Model", outward=True):
            if name not in PROPERTIES:
                if moves:
                    self._model.ignore("animation of properties other than transforms, such as visibility")
                continue
            rest = node.vector(name, float(name == SCALING))
            held = rest if curves.keys() >= {*_AXES} else np.array([*map(group.number, _AXES, rest)], float)
            if curves or layer or not np.allclose(held, rest, rtol=1e-6):
                axes = [curves.get(axis) or constant(held[index, None]) for index, axis in enumerate(_AXES)]
                found = take.keys.setdefault(node, {}).setdefault(name, [])
                found.append(Keys(layer, merged(axes)))
                limits.require_at_most(len(found), _MOST_LAYERS, "layers", node.where)
                # Each layer is sampled at the key times of all.
                self._document.spend(len(found) * sum(16 + len(curve.times) for curve in axes), MOST_KEYS, "keys")
