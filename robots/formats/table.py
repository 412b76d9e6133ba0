"""The table of formats, and telling which one a file is in. A format is one reader and one row."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from robots.formats.bvh import read_bvh
from robots.formats.collada.archive import ZIP_START
from robots.formats.collada.reader import read_collada
from robots.formats.directx.reader import read_directx
from robots.formats.errors import LoadError
from robots.formats.fbx.reader import read_fbx
from robots.formats.files import ascii_start, first_bytes, read_bytes
from robots.formats.gltf.reader import read_gltf
from robots.formats.kit import read_kit
from robots.formats.mjcf.reader import read_mjcf
from robots.formats.model import Model
from robots.formats.obj import read_obj
from robots.formats.stl_ply import read_ply, read_stl
from robots.formats.urdf.reader import read_urdf

Use = Literal["character", "clip", "prop"]
# Takes a file's path and content. For a clip file it also gets the character, and then reads no meshes.
Reader = Callable[[Path, bytes, Model | None], Model]


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Reader
    uses: tuple[Use, ...] = ("character", "clip", "prop")
    signature: bytes | None = None  # a pattern for how every such file starts; with none, the suffix decides
    hint: bytes | None = None  # a start that other formats share; it counts unless the suffix is a known other one's
    root: str | None = None  # an XML format's root element, which decides whatever the suffix
    jointed: bool = False  # whether it describes a real robot, whose meshes are files of their own


def _read_urdf(path: Path, data: bytes, character: Model | None) -> Model:
    return read_urdf(path, data, _read_mesh)


def _read_mesh(path: Path) -> Model:
    """One of a robot's meshes. It cannot be another robot, which might name the first."""
    kind = detect(path, data := read_bytes(path), "prop")
    if kind.jointed or kind is KIT:
        raise LoadError(f"{path.name}: this is a {kind.name} file, not a mesh")
    return kind.read(path, data, None)


_BVH_START = rb"(?i)(?:\s++|(?:#|//)[^\r\n]*+)*+HIERARCHY\s+ROOT\b"
_FBX_START = rb"Kaydara FBX Binary|; FBX [0-9]|(?:\s++|;[^\r\n]*+)*+FBXHeaderExtension\s*:"
FORMATS = (
    Format("glTF", (".glb", ".gltf", ".vrm"), read_gltf, signature=rb"glTF", hint=rb"\{"),
    Format("FBX", (".fbx",), read_fbx, signature=_FBX_START),
    COLLADA := Format("Collada", (".dae", ".zae"), read_collada, hint=rb"<", root="COLLADA"),
    DIRECTX := Format("DirectX", (".x",), read_directx, signature=rb"xof "),
    KIT := Format("kit", (".txt",), read_kit, uses=("character", "prop")),
    Format("URDF", (".urdf",), _read_urdf, uses=("character", "prop"), root="robot", jointed=True),
    Format("MJCF", (".xml", ".mjcf"), read_mjcf, uses=("character", "prop"), root="mujoco", jointed=True),
    BVH := Format("BVH", (".bvh",), read_bvh, uses=("clip",), signature=_BVH_START),
    Format("OBJ", (".obj",), read_obj, uses=("prop",)),
    Format("STL", (".stl",), read_stl, uses=("prop",)),
    Format("PLY", (".ply",), read_ply, uses=("prop",), signature=rb"(?i)ply\s+(format|comment)\s"),
)

_ANY_XML = ".xml"  # this ending names no one format
_ROOT = re.compile(rb"(?s)(?:\s+|<\?.*?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)")
_PROLOG_BYTES = 2**18  # a licence in a comment may come before the root element
_EXPORT = "export it as glTF (.glb) instead"
_BLENDER = f"a Blender file is not read; {_EXPORT}"
_ARCHIVE = "this is an archive; unpack it, and give the model's file"
_IMAGE = "this is an image, not a model; textures are found through the model's own file"
_REFUSED_STARTS = {
    b"BLENDER": _BLENDER,
    b"DRACO": "a bare Draco mesh (.drc) is not read; give the glTF file, which may be compressed with Draco",
    **dict.fromkeys((ZIP_START, b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"), _ARCHIVE),
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"DDS "), _IMAGE),
}
_REFUSED_ROOTS = {"sdf": "Gazebo's SDF is not read; give the robot's URDF or MJCF file"}
_OTHER_FORMATS = {
    "USD": ".usd .usda .usdc .usdz",
    "Alembic": ".abc",
    "3ds Max": ".3ds .max",
    "Maya": ".ma .mb",
    "Cinema 4D": ".c4d",
    "MD2, MD3 or MD5": ".md2 .md3 .md5mesh .md5anim",
    "MilkShape": ".ms3d",
    "MikuMikuDance": ".pmx .pmd .vmd",
    "Blitz3D": ".b3d",
    "Panda3D": ".egg .bam",
}
_REFUSED_SUFFIXES = {".blend": _BLENDER, ".mtl": "this holds only materials; give the .obj file"} | {
    suffix: f"{name} files are not read; {_EXPORT}"
    for name, suffixes in _OTHER_FORMATS.items()
    for suffix in suffixes.split()
}


def formats_for(use: Use) -> list[Format]:
    return [kind for kind in FORMATS if use in kind.uses]


def is_robot_file(path: Path) -> bool:
    """Whether a file in a folder is a real robot, unlike the `package.xml` beside it. Never raises."""
    kinds = [kind for kind in FORMATS if kind.jointed]
    suffix = path.suffix.lower()
    if not any(suffix in kind.suffixes for kind in kinds) or (start := first_bytes(path, _PROLOG_BYTES)) is None:
        return False
    return suffix != _ANY_XML or xml_root(start) in [kind.root for kind in kinds]


def is_motion_capture(path: Path) -> bool:
    """Whether it is a BVH file, by its ending or its start. Never raises."""
    if path.suffix.lower() in BVH.suffixes:
        return not os.path.isdir(path)
    return bool(re.match(_BVH_START, ascii_start(first_bytes(path, 4096) or b"")))


def xml_root(data: bytes) -> str | None:
    """The name of an XML file's root element, without its namespace."""
    found = _ROOT.match(ascii_start(data, _PROLOG_BYTES))
    return found[1].decode() if found else None


def detect(path: Path, data: bytes, use: Use) -> Format:
    """The file's format. Raises a LoadError that says what the file is, if it cannot serve this use."""
    kind = _identify(path, data)
    if kind and use in kind.uses:
        return kind
    if kind and use == "character":
        raise LoadError(f"{path.name}: {kind.name} files are not read as characters; load it as a prop, or {_EXPORT}")
    known = ", ".join(
        "kits (a folder with hierarchy.txt)" if each is KIT else f"{each.name} ({', '.join(each.suffixes)})"
        for each in formats_for(use)
    )
    raise LoadError(f"{path.name}: this is not a {use} file; the formats read are {known}")


def _identify(path: Path, data: bytes) -> Format | None:
    """The content decides where it can, so a file with the wrong ending still loads."""
    suffix, start = path.suffix.lower(), ascii_start(data)
    named = next((kind for kind in FORMATS if suffix in kind.suffixes and suffix != _ANY_XML), None)
    if found := next((kind for kind in FORMATS if kind.signature and re.match(kind.signature, start)), None):
        return found
    if (root := xml_root(data)) and (found := next((kind for kind in FORMATS if kind.root == root), None)):
        return found
    if cause := _REFUSED_ROOTS.get(root or ""):
        raise LoadError(f"{path.name}: {cause}")
    if re.match(rb"(?i)<(!doctype\s+)?html", start):
        raise LoadError(f"{path.name}: this is a web page, not a model; download the raw file")
    if data.startswith(ZIP_START) and suffix in (".zae", ".zip"):
        return COLLADA
    if cause := _REFUSED_SUFFIXES.get(suffix):
        raise LoadError(f"{path.name}: {cause}")
    by_suffix = named if named and not named.signature and not named.hint else None
    # Any text file may end in .txt, so that ending does not outweigh a hint. A binary STL may start with anything.
    if by_suffix in (None, KIT):
        found = next((kind for kind in FORMATS if kind.hint and re.match(kind.hint, start)), None)
    if cause := next((why for mark, why in _REFUSED_STARTS.items() if data.startswith(mark)), None):
        raise LoadError(f"{path.name}: {cause}")
    if named and not (found or by_suffix):
        raise LoadError(f"{path.name}: it does not start as a {named.name} file does; it is cut short or misnamed")
    return found or by_suffix
