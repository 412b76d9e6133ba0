"""Telling a file's format from its content, and naming the formats that are not read."""

import codecs
import re
from pathlib import Path
from typing import Literal

from robots.formats.errors import LoadError
from robots.formats.files import decode

Format = Literal["gltf", "collada", "directx", "kit"]

ZIP_START = b"PK\x03\x04"

_EXPORT = "export it as glTF (.glb) instead"
_READ = "the formats read are glTF (.glb, .gltf), Collada (.dae), DirectX (.x), and kits (a folder with hierarchy.txt)"
_FBX = f"FBX is not read; open it in Blender and {_EXPORT}, or download it as Collada (.dae)"
_BLENDER = f"a Blender file is not read; {_EXPORT}"
_ARCHIVE = "this is an archive; unpack it, and give the character's file"
_IMAGE = "this is an image, not a character; textures are found through the character's own file"
_BY_START = {
    b"Kaydara FBX": _FBX,
    b"; FBX": _FBX,
    b"BLENDER": _BLENDER,
    b"DRACO": "Draco is not read; export glTF with compression off",
    **dict.fromkeys((ZIP_START, b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"), _ARCHIVE),
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"DDS "), _IMAGE),
}
_OTHER_FORMATS = {
    "OBJ": ".obj",
    "STL": ".stl",
    "PLY": ".ply",
    "USD": ".usd .usda .usdc .usdz",
    "BVH": ".bvh",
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
_BY_SUFFIX = {".fbx": _FBX, ".blend": _BLENDER} | {
    suffix: f"{name} files are not read; {_EXPORT}"
    for name, suffixes in _OTHER_FORMATS.items()
    for suffix in suffixes.split()
}
_EXPECTED = {".glb": "glTF", ".gltf": "glTF", ".dae": "Collada", ".zae": "zipped Collada", ".x": "DirectX"}


def detect(path: Path, data: bytes) -> Format:
    """The content decides, so a file with the wrong ending still loads."""
    # The cut may split a character; the rest then decodes as a Windows code page, which would keep the mark.
    suffix, start = path.suffix.lower(), decode(data[:8192].removeprefix(codecs.BOM_UTF8)).lstrip()
    if data.startswith(b"glTF") or (start.startswith("{") and suffix not in _BY_SUFFIX):
        return "gltf"
    if start.startswith("xof "):
        return "directx"
    if re.match(r"<(!doctype\s+)?html", start, re.IGNORECASE):
        raise LoadError(f"{path.name}: this is a web page, not a character; download the raw file")
    if data.startswith(ZIP_START) and suffix in (".zae", ".zip"):
        return "collada"
    if start.startswith("<") and suffix not in _BY_SUFFIX:
        return "collada"
    if cause := _BY_SUFFIX.get(suffix) or next((why for mark, why in _BY_START.items() if data.startswith(mark)), None):
        raise LoadError(f"{path.name}: {cause}")
    if suffix == ".txt":
        return "kit"
    if suffix in _EXPECTED:
        raise LoadError(
            f"{path.name}: it does not start as a {_EXPECTED[suffix]} file does; it is cut short or misnamed"
        )
    raise LoadError(f"{path.name}: this is not a character file; {_READ}")
