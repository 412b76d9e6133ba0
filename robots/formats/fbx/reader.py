"""An FBX file as a character or a prop, or as extra clips for a character."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.formats.errors import LoadError
from robots.formats.fbx.document import Document, Object
from robots.formats.fbx.materials import Materials
from robots.formats.fbx.meshes import Meshes
from robots.formats.fbx.scene import Scene
from robots.formats.fbx.takes import read_takes
from robots.formats.fbx.textures import Textures
from robots.formats.masks import drop_masks_that_hide_everything
from robots.formats.model import UP_TURNS, Model, Node
from robots.geometry.transforms import quaternions_of

_CENTIMETRE = 0.01  # what UnitScaleFactor counts in
_AXES = {"CoordAxis": 0, "UpAxis": 1, "FrontAxis": 2}  # the axis of ours that each setting names in the file
_MIRROR = np.diag([-1.0, 1.0, 1.0, 1.0])


def read_fbx(path: Path, data: bytes, character: Model | None = None) -> Model:
    """A clip file may add nodes to `character`; see `Scene`."""
    document, model = Document(data, path.name), Model(path.name)
    if (factor := document.settings.number("UnitScaleFactor", 1)) <= 0:
        raise LoadError(f"{path.name}: its UnitScaleFactor is {factor:g}, and must be above 0")
    model.unit = factor * _CENTIMETRE
    takes = read_takes(document, model)
    scene = Scene(document, takes, model, character)
    model.clips = [scene.clip(take) for take in takes]
    if character is None:
        materials = Materials(document, Textures(document, path, model), model)
        model.parts = Meshes(document, scene, materials, model).parts()
        drop_masks_that_hide_everything(model)
    if takes and document.every("Constraint"):
        model.ignore("constraints; only what was baked into the takes moves")
    _orient(model, document.settings)
    return model


def _orient(model: Model, settings: Object) -> None:
    """Bring the file's right, up and front to +X, +Y and +Z. Left-handed axes need a mirror, on an added root."""
    axes = np.zeros((3, 3))
    for name, ours in _AXES.items():
        sign = -1 if settings.number(f"{name}Sign", 1) < 0 else 1
        axes[ours] = sign * (np.arange(3) == settings.number(name, ours))
    handedness = round(np.linalg.det(axes))
    if handedness == 0:
        model.warn("its GlobalSettings do not name three different axes, so it may face the wrong way")
        model.turn = UP_TURNS["XYZ"[np.abs(axes[1]).argmax()] if axes[1].any() else "Y"]
        return
    if handedness < 0:
        root, axes = len(model.nodes), axes @ _MIRROR[:3, :3]
        model.nodes = [replace(node, parent=root) if node.parent < 0 else node for node in model.nodes]
        model.nodes.append(Node("left-handed axes", -1, _MIRROR))
    model.turn = quaternions_of(axes)
