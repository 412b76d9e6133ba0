"""A node's ordered stack of transforms, and the track that evaluates channels inside it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import groupby
from xml.etree.ElementTree import Element

import numpy as np

from robots.animation.curve import Curve
from robots.animation.tracks import Track, TrsTrack
from robots.formats import limits
from robots.formats.collada.document import Document
from robots.formats.collada.sources import numbers_in
from robots.formats.errors import LoadError, quoted
from robots.geometry import transforms
from robots.geometry.arrays import Floats
from robots.geometry.transforms import IDENTITY, ROTATION, SCALE, TRANSLATION

_WIDTHS = {"translate": 3, "rotate": 4, "scale": 3, "matrix": 16, "lookat": 9, "skew": 7}
_PARTS = {"translate": TRANSLATION, "rotate": ROTATION, "scale": SCALE}  # the kinds that are one part of a TRS
_COMBINE: dict[str, Callable[[Floats, Floats], Floats]] = {
    "translate": np.add,
    "rotate": transforms.multiply,
    "scale": np.multiply,
}
_LEAST_SHEAR = 1e-3
_MEMBERS = {"X": 0, "Y": 1, "Z": 2, "ANGLE": 3}
_OTHER_MEMBERS = {  # as FCollada names them
    "lookat": {part + "XYZ"[i]: 3 * n + i for n, part in enumerate(("POSITION", "TARGET", "UP")) for i in range(3)},
    "skew": {"ANGLE": 0} | {p + "XYZ"[i]: 1 + 3 * n + i for n, p in enumerate(("ROTATE", "AROUND")) for i in range(3)},
}


@dataclass(frozen=True, eq=False)
class Step:
    """One transform element, with the channels that drive its numbers."""

    kind: str
    sid: str
    values: Floats
    channels: tuple[tuple[int, Curve], ...] = ()  # the first number that each curve replaces

    def driven(self, member: str, curve: Curve, where: str) -> "Step":
        """The step with one more channel. `member` is what follows the sid: "", ".X", "(3)" or "(0)(3)"."""
        width = curve.values.shape[1]
        indices = [int(index) for index in re.findall(r"\((\d{1,3})\)", member)]
        if len(indices) == 2:
            first = 4 * indices[0] + indices[1]
        elif indices:
            first = indices[0]
        elif member:
            first = _OTHER_MEMBERS.get(self.kind, _MEMBERS).get(member[1:].upper(), len(self.values))
        else:
            first = 3 if (self.kind, width) == ("rotate", 1) else 0
        if first + width > len(self.values):
            raise LoadError(f"{where}: keys of {width} values do not fit {quoted(self.sid + member)}, a <{self.kind}>")
        kept = ((at, old) for at, old in self.channels if not first <= at <= first + width - old.values.shape[1])
        return replace(self, channels=(*kept, (first, curve)))

    @cached_property
    def is_idle(self) -> bool:
        if self.channels:
            return False
        if self.kind in ("translate", "scale"):
            return bool((self.values == (self.kind == "scale")).all())
        if self.kind == "rotate" and self.values[3] == 0:
            return True
        return np.array_equal(self.matrices(np.zeros(1))[0], np.eye(4))

    @cached_property
    def _matrix_keys(self) -> TrsTrack | None:
        """Whole-matrix keys are split and slerped; mixing their numbers would shrink a turning bone."""
        if self.kind != "matrix" or [curve.values.shape[1] for _, curve in self.channels] != [16]:
            return None
        [(_, curve)] = self.channels
        trs, kinds = transforms.decompose(curve.values.reshape(-1, 4, 4)), np.minimum(curve.kinds, 1)
        parts = (
            Curve(curve.times, trs[:, part], kinds, quaternion=part == ROTATION)
            for part in (TRANSLATION, ROTATION, SCALE)
        )
        return TrsTrack(IDENTITY, *parts)

    @cached_property
    def _shear_keys(self) -> Curve | None:
        """What splitting leaves of whole-matrix keys, in the turned frame, if it is more than rounding."""
        if self._matrix_keys is None:
            return None
        [(_, curve)] = self.channels
        linear = curve.values.reshape(-1, 4, 4)[:, :3, :3]
        turn, scale = (part.values for part in self._matrix_keys.curves()[1:])
        shear = transforms.rotation_matrices(turn).transpose(0, 2, 1) @ linear - scale[:, None] * np.eye(3)
        if np.abs(shear).max() <= _LEAST_SHEAR * np.abs(scale).max():
            return None
        return Curve(curve.times, shear.reshape(-1, 9), np.minimum(curve.kinds, 1))

    def _numbers(self, times: Floats) -> Floats:
        numbers = self.values[None].repeat(len(times), 0)
        for first, curve in self.channels:
            numbers[:, first : first + curve.values.shape[1]] = curve.sample(times)
        return numbers

    def trs(self, times: Floats) -> Floats:
        if self.kind not in _PARTS:
            return self._matrix_keys.trs(times) if self._matrix_keys else transforms.decompose(self.matrices(times))
        trs = IDENTITY[None].repeat(len(times), 0)
        trs[:, _PARTS[self.kind]] = self.part(times)
        return trs

    def part(self, times: Floats) -> Floats:
        """The translations, quaternions or scales of a step that is one of those."""
        numbers = self._numbers(times)
        return transforms.axis_angle(numbers[:, :3], np.radians(numbers[:, 3])) if self.kind == "rotate" else numbers

    def matrices(self, times: Floats) -> Floats:
        if self.kind in _PARTS or self._matrix_keys:
            matrices = transforms.compose(trs := self.trs(times))
            if self._shear_keys:
                shear = self._shear_keys.sample(times).reshape(-1, 3, 3)
                matrices[:, :3, :3] += transforms.rotation_matrices(trs[:, ROTATION]) @ shear
            return matrices
        if self.kind != "matrix":
            return (_looking if self.kind == "lookat" else _skewing)(self._numbers(times))
        matrices = self._numbers(times).reshape(-1, 4, 4)
        matrices[:, 3] = 0, 0, 0, 1
        return matrices


@dataclass(frozen=True, eq=False)
class Stack(Track):
    steps: tuple[Step, ...]

    def curves(self) -> list[Curve]:
        return [curve for step in self.steps for _, curve in step.channels]

    @cached_property
    def _active(self) -> list[Step]:
        """The steps that do anything. Maya writes many that do not."""
        return [step for step in self.steps if not step.is_idle]

    @cached_property
    def _is_trs(self) -> bool:
        """Whether the steps come as translations, rotations, then scales, so that no matrix need be split."""
        return bool(
            re.fullmatch("t*r*s*", "".join(step.kind[0] if step.kind in _PARTS else "m" for step in self._active))
        )

    @property
    def may_shear(self) -> bool:
        return not self._is_trs

    def trs(self, times: Floats) -> Floats:
        if len(self._active) == 1:
            return self._active[0].trs(times)
        if not self._is_trs:
            # An overflow must not raise here; the range check names it when the model is assembled.
            return transforms.decompose(np.nan_to_num(self.matrices(times)).clip(-1e100, 1e100))
        trs = IDENTITY[None].repeat(len(times), 0)
        for kind, steps in groupby(self._active, lambda step: step.kind):
            trs[:, _PARTS[kind]] = reduce(_COMBINE[kind], (step.part(times) for step in steps))
        return trs

    def matrices(self, times: Floats) -> Floats:
        return reduce(np.matmul, (s.matrices(times) for s in self._active), np.tile(np.eye(4), (len(times), 1, 1)))

    def place_of(self, address: str) -> int | None:
        """The step that an address such as "rotateX.ANGLE" is in."""
        for index, step in enumerate(self.steps):
            member = address.removeprefix(step.sid)
            if step.sid and address.startswith(step.sid) and re.fullmatch(r"(\.\w+)?|(\(\d+\)){1,2}", member):
                return index
        return None

    def driven(self, address: str, curve: Curve, where: str) -> "Stack | None":
        """The stack with one more channel, or None if `address` is no transform of it."""
        if (index := self.place_of(address)) is None:
            return None
        step = self.steps[index].driven(address.removeprefix(self.steps[index].sid), curve, where)
        return Stack((*self.steps[:index], step, *self.steps[index + 1 :]))


def euler_stack(translation: Floats, degrees: Floats, scale: Floats) -> Stack:
    """The steps that Maya writes, under its sids: translation, turns about Z, Y and X, and scale."""
    turns = (Step("rotate", "rotate" + "XYZ"[axis], np.append(np.eye(3)[axis], degrees[axis])) for axis in (2, 1, 0))
    return Stack((Step("translate", "translate", translation), *turns, Step("scale", "scale", scale)))


def read_stack(document: Document, node: Element) -> Stack:
    elements = [element for element in node if element.tag in _WIDTHS]
    limits.require_at_most(len(elements), limits.NESTING, "transforms", document.where(node))
    return Stack(tuple(Step(e.tag, e.get("sid", ""), numbers_in(document, e, _WIDTHS[e.tag])) for e in elements))


def _looking(numbers: Floats) -> Floats:
    """Matrices that stand at an eye and point -Z at a target."""
    eye, target, up = numbers[:, :3], numbers[:, 3:6], numbers[:, 6:]
    back = transforms.normalized(eye - target)
    right = transforms.normalized(np.cross(up, back))
    matrices = np.tile(np.eye(4), (len(numbers), 1, 1))
    defined = right.any(1)
    matrices[defined, :3, :3] = np.stack([right, np.cross(back, right), back], axis=-1)[defined]
    matrices[:, :3, 3] = eye
    return matrices


def _skewing(numbers: Floats) -> Floats:
    """RenderMan's skew: points slide along the second axis, so that the first turns towards it by the angle."""
    first, along = transforms.normalized(numbers[:, 1:4]), transforms.normalized(numbers[:, 4:])
    sine = (first * along).sum(1, keepdims=True).clip(-1, 1)
    slope = np.tan(np.arcsin(sine) + np.radians(numbers[:, :1])) - np.tan(np.arcsin(sine))
    matrices = np.tile(np.eye(4), (len(numbers), 1, 1))
    matrices[:, :3, :3] += (slope * along)[:, :, None] * transforms.normalized(first - sine * along)[:, None]
    return matrices
