"""A `<skin>`'s joints and weights, and the nodes that they stand for in one instance."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.collada.document import Document, text_of
from robots.formats.collada.scene import Scene
from robots.formats.collada.sources import array_of, float_rows, inputs_of, integers_in, names_in, whole_number
from robots.formats.errors import LoadError, listed
from robots.formats.model import Model
from robots.formats.numbers import require_indices
from robots.formats.skins import weights_by_vertex
from robots.geometry.arrays import Floats, Indices

_MOST_WORDS = 8  # in a joint's name


@dataclass(frozen=True, eq=False)
class Weights:
    names: list[str]  # (J,)
    attributes: tuple[str, ...]  # of a node, in which the names are looked for in turn
    inverse_binds: Floats  # (J, 4, 4)
    joints: Indices  # (positions, K); J stands for the bind shape itself
    weights: Floats  # (positions, K)
    used: Indices  # the joints that have any weight


def read_weights(document: Document, scene: Scene, skin: Element, positions: int) -> Weights:
    where = document.where(skin)
    joints, table = skin.find("joints"), skin.find("vertex_weights")
    if joints is None or table is None:
        raise LoadError(f"{where}: it needs both <joints> and <vertex_weights>")
    listing = inputs_of(document, joints, "JOINT", "INV_BIND_MATRIX")
    binds = float_rows(document, listing["INV_BIND_MATRIX"], 16)[:, :16].reshape(-1, 4, 4).copy()
    binds[:, 3] = 0, 0, 0, 1
    limits.require_at_most(len(binds), limits.BONES, "joints", where)
    names = _names(document, scene, listing["JOINT"], len(binds))
    if len(names) > len(binds):
        raise LoadError(f"{where}: it has {len(names):,} joints, but {len(binds):,} inverse bind matrices")
    sources = inputs_of(document, table, "JOINT", "WEIGHT")
    binds = binds[: len(names)]
    if sources["JOINT"] is not listing["JOINT"]:  # the weights may list the joints again, in another order
        places = {name: place for place, name in enumerate(names)}
        names = _names(document, scene, sources["JOINT"], len(binds))
        if unknown := [name for name in names if name not in places]:
            raise LoadError(f"{where}: there is no inverse bind matrix for {listed(unknown)}")
        binds = binds[[places[name] for name in names]]
    by_id = array_of(document, listing["JOINT"]).tag == "IDREF_array"
    slots, weights = _influences(document, table, sources["WEIGHT"], len(names), positions)
    attributes = ("id", "sid", "name") if by_id else ("sid", "id", "name")
    return Weights(names, attributes, binds, slots, weights, np.unique(slots[weights > 0]))


def bind_joints(
    document: Document, scene: Scene, model: Model, weights: Weights, instance: Element, node: int
) -> tuple[Indices, Floats]:
    """Each joint's node and inverse bind, and last the bind shape's, which rides on the instancing node."""
    skeletons = [document.find(text_of(skeleton), "node") for skeleton in instance.findall("skeleton")]
    roots = [scene.nearest(node, scene.copies[root]) for root in dict.fromkeys(skeletons) if root in scene.copies]
    document.spend(len(skeletons) + len(weights.names) * (1 + len(roots) // 64), 256 * limits.BONES, "joints of skins")
    nodes = np.full(len(weights.names) + 1, node)
    binds = np.tile(np.linalg.pinv(scene.world[node]), (len(nodes), 1, 1))
    binds[:, 3] = 0, 0, 0, 1
    wanted, missing = weights.used[weights.used < len(weights.names)].tolist(), []
    for joint in wanted:
        name = weights.names[joint]
        choices = [found for attribute in weights.attributes if (found := scene.named(name, attribute))]
        if not choices:
            missing.append(name)
            continue
        below = (scene.under(root, candidates) for candidates in choices for root in roots)
        found_below = next((index for index in below if index is not None), None)
        nodes[joint] = scene.nearest(node, choices[0]) if found_below is None else found_below
        binds[joint] = weights.inverse_binds[joint]
    if missing and len(missing) == len(wanted):
        raise LoadError(f"{document.where(instance)}: the scene has none of the skin's joints: {listed(missing)}")
    if missing:
        model.warn(f"the scene has no joint {listed(missing)}, so their vertices stay in the bind pose")
    return nodes, binds


def _names(document: Document, scene: Scene, source: Element, count: int) -> list[str]:
    """An exporter that leaves spaces in names writes too many words; the scene tells which belong together."""
    words = names_in(document, source)
    limits.require_at_most(len(words), _MOST_WORDS * limits.BONES, "joints", document.where(source))
    if len(words) <= count:
        return words
    names, start = [], 0
    while start < len(words):
        runs = (words[start : start + length] for length in range(_MOST_WORDS, 1, -1))
        run = next((run for run in runs if scene.named(" ".join(run), "sid", "id", "name")), [words[start]])
        names.append(" ".join(run))
        start += len(run)
    return names


def _influences(
    document: Document, table: Element, source: Element, joints: int, positions: int
) -> tuple[Indices, Floats]:
    """Each position's heaviest joints. They are picked here, so that one crowded vertex cannot widen every row."""
    where = document.where(table)
    offsets = {item.get("semantic"): whole_number(document, item, "offset", 0) for item in table.findall("input")}
    stride = max(offsets.values()) + 1
    counts = integers_in(table.findtext("vcount") or "", where, least=0)
    pairs = integers_in(table.findtext("v") or "", where, least=-1)
    if (expected := max(positions, whole_number(document, table, "count", 0))) > len(counts):
        raise LoadError(f"{where}: it has weights for {len(counts):,} vertices, not {expected:,}")
    if (needed := counts.sum(dtype=float) * stride) != len(pairs):
        raise LoadError(f"{where}: its counts need {needed:,.0f} indices, but it has {len(pairs):,}")
    values = float_rows(document, source)[:, 0]
    joint = pairs[offsets["JOINT"] :: stride]
    require_indices(joint[joint >= 0], joints, where)
    weight = values[require_indices(pairs[offsets["WEIGHT"] :: stride], len(values), where)]
    vertex, joint = np.repeat(np.arange(len(counts)), counts), joint % (joints + 1)  # -1 stands for the bind shape
    slots, weights = weights_by_vertex(vertex, joint, np.maximum(weight, 0), len(counts))
    loose = weights[:, 0] == 0
    slots[loose, 0], weights[loose, 0] = joints, 1
    return slots, weights
