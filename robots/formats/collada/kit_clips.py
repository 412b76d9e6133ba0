"""Collada clips for a kit, whose bones come from hierarchy.txt."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.animation.clip import Clip
from robots.animation.tracks import ConvertedTrack, Track
from robots.formats.collada.channels import Channel, sections_of
from robots.formats.collada.document import Document
from robots.formats.collada.scene import unit_of
from robots.formats.collada.stack import Stack, euler_stack, read_stack
from robots.formats.errors import LoadError, listed
from robots.formats.files import ascii_start, first_bytes, folded, read_bytes
from robots.formats.model import Model
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN


def is_clip_file(path: Path) -> bool:
    """Whether a .txt or .xml file is an animation excerpt, and not, say, a read-me."""
    start = ascii_start(first_bytes(path, 8192) or b"")
    return start.startswith(b"<") and any(tag in start for tag in (b"<library_animations", b"<animation", b"<COLLADA"))


def read_kit_clips(path: Path, model: Model) -> list[Clip]:
    """The file's clips, with tracks by the model's nodes and in its unit."""
    document = Document(read_bytes(path), path.name)
    clips = [
        section.clip(tracks)
        for section in sections_of(document)
        if (tracks := _bind(document, section.channels, model))
    ]
    if not clips:
        model.warnings.append(f"{path.name}: it animates no bone, so it is not a clip")
    return clips


def _bind(document: Document, channels: list[Channel], model: Model) -> dict[int, Track]:
    source = document.source
    bones = {folded(node.name): bone for bone, node in enumerate(model.nodes)}
    stacks: dict[int, Stack] = {}
    unbound: dict[str, None] = {}
    unit = (unit_of(document) or model.unit) / model.unit
    for channel in channels:
        element = document.find(channel.node, "node")
        names = [channel.node] + ([] if element is None else [element.get("name", ""), element.get("sid", "")])
        names += [name.rpartition(":")[2] for name in names]  # Maya puts a referenced rig in a namespace
        bone = next((bones[key] for name in names if (key := folded(name)) in bones), None)
        if bone is None:
            if channel.address.startswith(("translate", "rotate", "scale", "matrix", "transform", "location")):
                unbound[channel.node] = None
            continue
        offset = model.nodes[bone].matrix[:3, 3] / unit
        stack = stacks.get(bone) or _stack(Stack(()) if element is None else read_stack(document, element), offset)
        if driven := stack.driven(channel.address, channel.curve, channel.where):
            stacks[bone] = driven
        else:
            model.ignored.append(f"{source}: channels that are not transforms, such as visibility")
    if len(stacks) < len(unbound):
        raise LoadError(f"{source}: the clip is for another skeleton; {model.source} has no {listed(list(unbound))}")
    if unbound:
        model.warnings.append(f"{source}: {model.source} has no {listed(list(unbound))}; they are not animated")
    return {bone: ConvertedTrack(stack, unit, NO_TURN) for bone, stack in stacks.items()}


def _stack(in_file: Stack, offset: Floats) -> Stack:
    """The file's own transforms, or else Maya's, moved to the hierarchy's offset."""
    if not in_file.steps:
        return euler_stack(offset, np.zeros(3), np.ones(3))
    if [step.kind for step in in_file.steps].count("translate") != 1:
        return in_file
    return Stack(tuple(replace(s, values=offset) if s.kind == "translate" else s for s in in_file.steps))
