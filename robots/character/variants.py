"""Variants of a mesh: finding its primitives by name, leaving some out, and choosing which take the robots' colours."""

import re
from collections.abc import Iterable, Set
from dataclasses import replace
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Indices, Mask, read_only
from robots.rig.material import Material
from robots.rig.mesh import Mesh

Patterns = str | Iterable[str]

# A mesh in which no material asks for the tint is tinted all over. This one asks, and has no triangles.
_NOTHING_TINTED = Material("nothing tinted", tinted=True)
_MOST_LISTED, _LONGEST_NAME = 100, 80  # in an error


class Primitive(NamedTuple):
    """The triangles of one part in one material: the least that can be hidden or tinted."""

    part: str
    material: str


def primitives_of(mesh: Mesh) -> dict[Primitive, bool]:
    """Each primitive, in the order of the parts, and whether it takes the robots' colours."""
    primitives, materials, _ = _split(mesh)
    return {
        primitive: material.asks_for_tint or not mesh.limits_tint
        for primitive, material in zip(primitives, materials, strict=True)
    }


def chosen(mesh: Mesh, hide: Patterns, tint: Patterns) -> tuple[frozenset[Primitive], frozenset[Primitive] | None]:
    """What the patterns match, as `varied` takes it. Raises ValueError unless each matches, and something is left."""
    primitives = _split(mesh)[0]
    hidden, tinted = _matching(mesh, primitives, hide, "hide"), _matching(mesh, primitives, tint, "tint")
    if hidden.issuperset(primitives):
        raise ValueError(f"cannot hide the whole character; {_known(mesh, primitives)}")
    return hidden, tinted or None


def varied(mesh: Mesh, hidden: Set[Primitive], tinted: Set[Primitive] | None) -> Mesh:
    """The mesh less its `hidden` primitives, which must leave one. Unless it is None, only `tinted` take the tint."""
    primitives, materials, of_triangle = _split(mesh)
    shown = [index for index, primitive in enumerate(primitives) if primitive not in hidden]
    # A material that is tinted on one part and not on another becomes two.
    slots: dict[tuple[Material, bool | None], int] = {}
    slot_of = np.zeros(len(primitives), np.int32)
    for index in shown:
        key = materials[index], None if tinted is None else primitives[index] in tinted
        slot_of[index] = slots.setdefault(key, len(slots))
    used = [material if takes is None else replace(material, tinted=takes) for material, takes in slots]
    if (tinted is not None or mesh.limits_tint) and not any(material.asks_for_tint for material in used):
        used.append(_NOTHING_TINTED)
    painted = replace(mesh, materials=tuple(used), triangle_materials=read_only(slot_of[of_triangle]))
    return painted if len(shown) == len(primitives) else _only(painted, np.isin(of_triangle, shown))


def _split(mesh: Mesh) -> tuple[list[Primitive], list[Material], Indices]:
    """The primitives, their materials, and each triangle's place among them. Materials of one name repeat one."""
    pairs = mesh.triangle_parts.astype(np.int64) * len(mesh.materials) + mesh.triangle_materials
    distinct, of_triangle = np.unique(pairs, return_inverse=True)
    parts, slots = np.divmod(distinct, len(mesh.materials))
    materials = [mesh.materials[slot] for slot in slots]
    primitives = [Primitive(mesh.parts[part], material.name) for part, material in zip(parts, materials, strict=True)]
    return primitives, materials, of_triangle


def _matching(mesh: Mesh, primitives: list[Primitive], patterns: Patterns, verb: str) -> frozenset[Primitive]:
    names, found = {name for primitive in primitives for name in primitive}, set()
    for pattern in patterns if isinstance(patterns, Iterable) and not isinstance(patterns, str) else [patterns]:
        if not isinstance(pattern, str):
            raise ValueError(f"{verb} takes names or patterns as text, not the {type(pattern).__name__} {pattern!r}")
        if not (matched := _matches(pattern, names)):
            raise ValueError(
                f"there is nothing to {verb} that matches {_listed([pattern])}; {_known(mesh, primitives)}"
            )
        found |= matched
    return frozenset(primitive for primitive in primitives if not found.isdisjoint(primitive))


def _matches(pattern: str, names: set[str]) -> set[str]:
    """The strictest reading that finds anything, so that "Knight*" leaves a material "knight_texture" alone."""
    if pattern in names:
        return {pattern}
    exact_case, any_case = (re.compile(translate(pattern), flags).match for flags in (0, re.IGNORECASE))
    return (
        set(filter(exact_case, names))
        or {name for name in names if name.casefold() == pattern.casefold()}
        or set(filter(any_case, names))
    )


def _only(mesh: Mesh, kept: Mask) -> Mesh:
    """Some of the triangles, with just the parts, vertices, weights and palette entries that they use."""
    parts, triangle_parts = _renumbered(mesh.triangle_parts[kept])
    vertices, triangles = _renumbered(mesh.triangles[kept])
    width = np.count_nonzero(mesh.weights[vertices], axis=1).max()
    entries, joints = _renumbered(mesh.joints[vertices, :width])
    arrays = {
        **{name: getattr(mesh, name)[vertices] for name in ("positions", "normals", "uvs", "colors")},
        "joints": joints,
        "weights": mesh.weights[vertices, :width],
        "triangles": triangles,
        "triangle_materials": mesh.triangle_materials[kept],
        "triangle_parts": triangle_parts,
        "palette_bones": mesh.palette_bones[entries],
        "inverse_binds": mesh.inverse_binds[entries],
    }
    names = tuple(mesh.parts[part] for part in parts)
    return Mesh(materials=mesh.materials, parts=names, **{name: read_only(array) for name, array in arrays.items()})


def _renumbered(indices: Indices) -> tuple[Indices, Indices]:
    """The distinct values, and the indices into those."""
    distinct, places = np.unique(indices, return_inverse=True)
    return distinct, places.reshape(indices.shape).astype(np.int32)


def _known(mesh: Mesh, primitives: list[Primitive]) -> str:
    materials = dict.fromkeys(primitive.material for primitive in primitives)
    return f"the parts are {_listed(mesh.parts)}; the materials are {_listed(materials)}"


def _listed(names: Iterable[str]) -> str:
    """On one line, with control characters escaped."""
    shown = [repr(name[:_LONGEST_NAME]) + "..." * (len(name) > _LONGEST_NAME) for name in names]
    more = f" and {len(shown) - _MOST_LISTED:,} more" if len(shown) > _MOST_LISTED else ""
    return ", ".join(shown[:_MOST_LISTED]) + more
