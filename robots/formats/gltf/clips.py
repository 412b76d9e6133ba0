"""glTF animations as clips."""

import re

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Curve, Interpolation
from robots.animation.tracks import TrsTrack
from robots.formats import limits
from robots.formats.errors import listed, quoted
from robots.formats.gltf.accessors import Accessors, as_fractions
from robots.formats.gltf.entry import Entry
from robots.formats.gltf.scene import Scene
from robots.formats.gltf.vertices import morph_weights
from robots.formats.model import Model
from robots.formats.numbers import require_key_times
from robots.geometry.arrays import Floats
from robots.geometry.transforms import unit_quaternions

_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3"}
_NODE_POINTER = re.compile(r"/nodes/([0-9]{1,9})/(translation|rotation|scale|weights)")
_CURVE_BYTES = 16  # for each number of a sampler's output: a double, and in a cubic curve its time


def read_clips(root: Entry, scene: Scene, accessors: Accessors, model: Model) -> None:
    """Fills in `model.clips`. A channel that is left out still counts towards its clip's duration."""
    limits.require_at_most(len(root.array("animations")), limits.CLIPS, "clips", model.source)
    samplers = _Samplers(accessors)
    morphing: list[str] = []  # these three hold clips' names, for the notes
    partial: list[str] = []
    still: list[str] = []
    for number, animation in enumerate(root.items("animations")):
        curves: dict[int, dict[str, Curve]] = {}
        duration, morphs, skips = 0.0, False, False
        for channel in animation.items("channels"):
            sampler = animation.item("samplers", channel.index("sampler", "samplers", animation))
            duration = max(duration, float(samplers.times(sampler)[-1]))
            node, path = _target(channel.child("target"))
            if node in scene.kept and path in _TYPES:
                curves.setdefault(scene.kept[node], {})[path] = samplers.curve(sampler, path)
            elif node in scene.kept and path == "weights":
                morphs = morphs or samplers.departs_from(sampler, morph_weights(scene.entries[node]))
            else:
                skips = True
        tracks = {node: TrsTrack(scene.rest[node], **parts) for node, parts in curves.items()}
        model.clips.append(Clip(animation.name, duration, tracks))
        name = animation.name or f"animations[{number}]"
        if morphs:
            morphing.append(name)
        if skips:
            (partial if tracks else still).append(name)
    if morphing:
        model.warn(f"morph targets stay at their default weights, though they are animated in {listed(morphing)}")
    if partial:
        model.ignore(f"animation of materials, lights, or nodes outside the scene, in {listed(partial)}")
    if still:
        model.warn(f"nothing moves in {listed(still)}: only materials, lights or nodes outside the scene are animated")


def _target(target: Entry) -> tuple[int, str]:
    """The node, or -1, and its animated property."""
    if pointer := target.extension("KHR_animation_pointer"):
        found = _NODE_POINTER.fullmatch(pointer.text("pointer"))
        return (int(found[1]), found[2]) if found else (-1, "")
    return target.index("node", "nodes") if "node" in target else -1, target.text("path")


class _Samplers:
    """Samplers with equal key times share one array, and those with the same accessors share one curve."""

    def __init__(self, accessors: Accessors) -> None:
        self._accessors = accessors
        self._times: dict[int, Floats] = {}
        self._times_by_content: dict[bytes, Floats] = {}
        self._curves: dict[tuple[int, int, str, str], Curve] = {}

    def times(self, sampler: Entry) -> Floats:
        if (index := sampler.whole("input")) not in self._times:
            times = self._accessors.read(sampler, "input", "SCALAR")[:, 0].astype(float)
            require_key_times(times, sampler.place("input"))
            self._times[index] = self._times_by_content.setdefault(times.tobytes(), times)
        return self._times[index]

    def curve(self, sampler: Entry, path: str) -> Curve:
        key = (sampler.whole("input"), sampler.whole("output"), _interpolation(sampler), _TYPES[path])
        self._accessors.buffers.charge(self.times(sampler).nbytes, sampler.where)
        if key not in self._curves:
            self._curves[key] = self._read(sampler, path)
        return self._curves[key]

    def departs_from(self, sampler: Entry, defaults: list[float]) -> bool:
        """Whether morph weights ever differ from their defaults. Exporters often key them unchanged in every clip."""
        values = as_fractions(self._accessors.read(sampler, "output", "SCALAR"))
        self._accessors.buffers.charge(values.nbytes + 64 * len(defaults), sampler.where)
        keys, slots = len(self.times(sampler)), 3 if _interpolation(sampler) == "CUBICSPLINE" else 1
        if len(values) % (keys * slots):
            return True
        expected = np.zeros((slots, len(values) // (keys * slots)))
        expected[slots // 2, : len(defaults)] = defaults[: expected.shape[1]]
        return not np.allclose(values.reshape(keys, *expected.shape), expected, atol=1e-4)

    def _read(self, sampler: Entry, path: str) -> Curve:
        times, kind, turns = self.times(sampler), _interpolation(sampler), path == "rotation"
        stored = self._accessors.read(sampler, "output", _TYPES[path])
        needed = len(times) * (3 if kind == "CUBICSPLINE" else 1)
        if len(stored) != needed:
            raise sampler.error(f"{len(times):,} {kind} keys need {needed:,} values, but there are {len(stored):,}")
        self._accessors.buffers.charge(stored.size * _CURVE_BYTES, sampler.where)
        values = (as_fractions(stored) if turns else stored).astype(float)
        if kind != "CUBICSPLINE":
            return Curve.of(times, unit_quaternions(values) if turns else values, Interpolation[kind], quaternion=turns)
        into, values, out = values[0::3], values[1::3], values[2::3]
        return Curve.hermite(times, unit_quaternions(values) if turns else values, into, out, quaternion=turns)


def _interpolation(sampler: Entry) -> str:
    if (kind := sampler.text("interpolation", "LINEAR")) not in ("STEP", "LINEAR", "CUBICSPLINE"):
        raise sampler.error(f"the interpolation {quoted(kind)} is not STEP, LINEAR or CUBICSPLINE")
    return kind
