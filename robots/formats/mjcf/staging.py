"""The copy of a robot that MuJoCo is given. It opens any path, so the copy names only files that we have put beside it.

The copy also lacks what would only cost time: textures' pixels, and the convex hulls that collisions need.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import read_bytes
from robots.formats.mjcf.document import Documents, Origin
from robots.formats.model import Model

MOST_COPIES = 16_384  # of elements, once those in <replicate> and <attach> are multiplied out
MOST_NAME = 256  # characters; a name is copied with its element
MOST_TEXTURES = 1024
MOST_RESOLUTION = 256  # of a built-in mesh

# No body is merged or dropped, and one that has lost the shape that gave it mass still compiles.
_COMPILER = {"fusestatic": "false", "discardvisual": "false", "usethread": "false", "balanceinertia": "true"}
_COMPILER |= {"boundmass": "1e-6", "boundinertia": "1e-9"}
_COMPILER_KEPT = ["angle", "eulerseq", "coordinate", "autolimits", "fitaabb", "alignfree"]
_COMPILER_KEPT += ["inertiafromgeom", "inertiagrouprange"]  # `alignfree` moves a body's frame to its inertia
_WORKSPACE = "256M"  # left to itself, MuJoCo reserves gigabytes for the contacts of many loose bodies
_SOFT = ("flexcomp", "composite")
_MESH_TYPES = {"model/stl": ".stl", "model/obj": ".obj", "model/vnd.mujoco.msh": ".msh"}
# How many of a built-in mesh's parameters are resolutions.
_BUILT_IN = {"sphere": 1, "hemisphere": 1, "cone": 1, "supersphere": 1, "supertorus": 1, "wedge": 2, "plate": 2}
_SPECK = "0 0 0  1e-3 0 0  0 1e-3 0  0 0 1e-3"  # stands in for a mesh that is left out


class TextureSource(NamedTuple):
    attributes: dict[str, str]  # with those of its default classes
    reference: str | None  # to its image, or to one face of a cube


class _StagedModel(NamedTuple):
    file: str = ""
    name: str = ""
    elements: int = 0
    mesh_bytes: int = 0


@dataclass
class Staged:
    files: dict[str, bytes] = field(default_factory=dict)  # by the names that we gave them
    main: str = ""
    real_names: dict[str, str] = field(default_factory=dict)
    lines: list[Origin] = field(default_factory=list)  # one element a line, numbered on through all the XML files
    textures: list[TextureSource] = field(default_factory=list)  # the stand-in for number k is k + 1 pixels wide
    whole_qpos: bool = True  # False if joints were left out


def stage(path: Path, data: bytes, model: Model) -> Staged:
    stager = _Stager(Documents(path), model)
    stager.staged.main = stager.add_model(path, data, ()).file
    return stager.staged


class _Stager:
    def __init__(self, documents: Documents, model: Model) -> None:
        self.staged, self._documents, self._model = Staged(), documents, model
        self._meshes: dict[Path, str] = {}

    def add_model(self, path: Path, data: bytes, parents: tuple[Path, ...]) -> _StagedModel:
        root = self._documents.open(path, data)
        settings = {key: value for each in root.findall("compiler") for key, value in each.items()}
        classes, attached, mesh_bytes = _texture_classes(root), {}, 0
        self._simplify(root)
        for asset in root.findall("asset/*"):
            files = {key: asset.attrib.pop(key) for key in list(asset.attrib) if key.startswith("file")}
            file = next(filter(None, files.values()), "")
            file = PureWindowsPath(file).name if settings.get("strippath") == "true" else file
            folder = settings.get("texturedir" if asset.tag == "texture" else "meshdir", settings.get("assetdir", ""))
            if file and asset.tag != "model":
                asset.set("name", asset.get("name") or PureWindowsPath(file).stem)
            if asset.tag == "model":
                child = self._add_child(asset, self._documents.find(asset, files.get("file", ""), path), path, parents)
                attached[asset.get("name", "")] = child
            elif asset.tag == "mesh":
                mesh_bytes += self._add_mesh(asset, self._documents.find(asset, file, path, folder) if file else None)
            elif asset.tag == "texture":
                reference = self._documents.locate(asset, file, path, folder) if file else None
                self._add_texture(asset, classes.get(asset.get("class", "main"), {}) | asset.attrib, reference)
            elif asset.tag == "hfield":
                asset.attrib = {"name": asset.get("name", ""), "nrow": "2", "ncol": "2", "size": "1 1 1 1"}
        staged_assets = {*root.findall("asset/mesh"), *root.findall("asset/model")}
        for element in root.iter("*"):
            if element not in staged_assets and any(key.startswith("file") for key in element.attrib):
                raise LoadError(f"{self._documents.origins[element]}: <{element.tag[:60]}> cannot name a file here")
        kept = {key: settings[key] for key in _COMPILER_KEPT if key in settings}
        ours = [Element("compiler", kept | _COMPILER), Element("size", memory=_WORKSPACE)]
        root[:] = [*ours, *(child for child in root if child.tag != "compiler")]
        elements = self._copies(root, attached, {})
        for attachment in root.iter("attach"):  # it copies the child's meshes, but a <replicate> around it does not
            copied = attached.get(attachment.get("model", ""), _StagedModel()).mesh_bytes
            self._documents.spend_bytes(copied)
            mesh_bytes += copied
        return _StagedModel(self._write(root, path), root.get("model", "MuJoCo Model"), elements, mesh_bytes)

    def _simplify(self, root: Element) -> None:
        for element in root.iter("*"):
            if any(child.tag in _SOFT for child in element):
                self._model.warn("soft bodies (<flexcomp> and <composite>) are left out, with their joints")
                self.staged.whole_qpos = False
            dropped = {"mesh": _SOFT, "default": ("texture",)}.get(element.tag, (*_SOFT, "plugin"))
            element[:] = [child for child in element if child.tag not in dropped]
            element.attrib.pop("user", None)  # every element gets as many numbers as the one with most
            if element.tag == "geom":
                element.attrib |= {"contype": "0", "conaffinity": "0"}
                element.attrib |= {"type": "mesh"} if element.get("type") == "sdf" else {}

    def _add_child(self, asset: Element, child: Path, path: Path, parents: tuple[Path, ...]) -> _StagedModel:
        if child.resolve() in (parents := (*parents, path.resolve())):
            raise LoadError(f"{self._documents.origins[asset]}: {quoted(child.name)} attaches itself, which is a cycle")
        limits.require_at_most(len(parents), 16, "levels of attached models", self._model.source)
        staged = self.add_model(child, read_bytes(child), parents)
        asset.attrib = {"name": asset.get("name") or staged.name, "file": staged.file}
        return staged

    def _add_mesh(self, mesh: Element, path: Path | None) -> int:
        """Returns about how many bytes the mesh has."""
        where, kind = self._documents.origins[mesh], mesh.get("builtin", "none")
        if len(mesh) or (kind != "none" and kind not in _BUILT_IN):
            self._model.warn(f"mesh {quoted(mesh.get('name', ''))} is made by a plugin or for a flex, and is left out")
            mesh[:], mesh.attrib = [], {"name": mesh.get("name", ""), "vertex": _SPECK}
            return 0
        size = sum(map(len, mesh.attrib.values()))
        if kind != "none":
            resolution = max(
                (_count(word, where) for word in mesh.get("params", "").split()[: _BUILT_IN[kind]]), default=1
            )
            limits.require_at_most(resolution, MOST_RESOLUTION, "steps in a built-in mesh", str(where))
            size = 100 * max(resolution, 50) ** 2
        if path:
            suffix = _MESH_TYPES.get(mesh.attrib.pop("content_type", ""), path.suffix.lower())
            if suffix not in _MESH_TYPES.values():
                raise LoadError(f"{where}: mesh {quoted(path.name)} is not STL, OBJ or MSH, the kinds that MJCF takes")
            if path not in self._meshes:
                self._meshes[path] = self._add_file(path, suffix, read_bytes(path))
            mesh.set("file", self._meshes[path])
            size += len(self.staged.files[self._meshes[path]])
        self._documents.spend_bytes(size)
        return size

    def _add_texture(self, texture: Element, attributes: dict[str, str], reference: str | None) -> None:
        """Attaching renames a texture, so its stand-in is known again by its width."""
        self._documents.spend(1, MOST_TEXTURES, "textures")
        self.staged.textures.append(TextureSource(attributes, reference))
        width = str(len(self.staged.textures))
        name = texture.get("name") or f"unnamed texture {width}"
        texture.attrib = {"name": name, "type": "2d", "builtin": "flat", "width": width, "height": "1"}

    def _copies(self, element: Element, models: dict[str, _StagedModel], named: dict[str, int]) -> int:
        """At least as many elements as this one becomes. `named` gathers the same for those read so far."""
        count = sum(self._copies(child, models, named) for child in element) + 1
        if element.tag == "replicate":
            count *= _count(element.get("count", ""), self._documents.origins[element])
        elif element.tag == "attach" and element.get("model"):
            count += models.get(element.get("model", ""), _StagedModel()).elements
        elif element.tag == "attach":  # a copy of a part of this same model, which may itself be a renamed copy
            count += named.get(element.get("body") or element.get("frame", ""), max(named.values(), default=0))
        limits.require_at_most(count, MOST_COPIES, "bodies, joints, shapes and assets", self._model.source)
        name, longest = element.get("name", ""), max(len(element.get(key, "")) for key in ("name", "prefix", "sep"))
        limits.require_at_most(longest, MOST_NAME, "characters in a name", self._model.source)
        named[name] = max(count, named.get(name, 0))
        return count

    def _write(self, root: Element, path: Path) -> str:
        """Each element gets a line that no other file has, so that MuJoCo's errors can be traced to the real one."""
        padding = b"\n" * len(self.staged.lines)
        for element in root.iter("*"):
            self.staged.lines.append(self._documents.origins.get(element, self._documents.origins[root]))
            element.text = "\n" if len(element) else None
            for child in element[:-1]:
                child.tail = "\n"
        return self._add_file(path, ".xml", padding + tostring(root, "unicode").encode())

    def _add_file(self, path: Path, suffix: str, data: bytes) -> str:
        name = f"staged{len(self.staged.files)}{suffix}"
        self.staged.files[name], self.staged.real_names[name] = data, path.name
        return name


def _texture_classes(root: Element) -> dict[str, dict[str, str]]:
    """The attributes that each default class gives a texture."""
    classes: dict[str, dict[str, str]] = {}
    pending = [(default, "main") for default in root.findall("default")]
    for default, parent in pending:
        name, own = default.get("class", "main"), default.find("texture")
        classes[name] = classes.get(parent, {}) | ({} if own is None else own.attrib)
        pending += [(child, name) for child in default.findall("default")]
    return classes


def _count(text: str, where: Origin) -> int:
    """A count from the file, at least 1. Only plain digits are trusted to mean to MuJoCo what they mean to us."""
    found = re.fullmatch(r"\s*\+?([0-9]{1,18})(\.0*)?\s*", text)
    if not found:
        raise LoadError(f"{where}: {quoted(text)} is not a count")
    return max(int(found[1]), 1)
