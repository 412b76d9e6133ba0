"""Opening a .glb or .gltf, and refusing the versions and extensions that are not read."""

import json
import struct
from contextlib import suppress

from robots.formats import limits
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import decode
from robots.formats.gltf.entry import Entry
from robots.formats.model import Model

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
ADVICE = {
    "KHR_texture_basisu": "KTX2 textures (KHR_texture_basisu) are not read; export glTF with PNG or JPEG textures",
    "EXT_texture_avif": "AVIF textures (EXT_texture_avif) are not read; export glTF with PNG or JPEG textures",
}
_READ = (
    DRACO,
    *MESHOPT,
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_animation_pointer",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "MSFT_texture_dds",
)
# Exporters list these as required, though a character keeps its shape and its base colour without them.
_SHADING_ONLY = ("KHR_materials_", "KHR_lights_", "EXT_lights_", "KHR_xmp")
_MOST_REQUIRED = 256  # the list is searched for each compressed view
_MESHES_ONLY = ("KHR_texture_", "EXT_texture_")


def open_document(data: bytes, model: Model, meshes: bool) -> tuple[Entry, memoryview | None]:
    """The file's JSON, and a .glb's binary chunk."""
    text, binary = _split_glb(data, model.source) if data.startswith(b"glTF") else (data, None)
    root = Entry(_parse(text, model.source), model.source)
    _check_version(root)
    _check_extensions(root, model, meshes)
    return root, binary


def is_required(root: Entry, extension: str) -> bool:
    return extension in root.array("extensionsRequired")


def _split_glb(data: bytes, source: str) -> tuple[bytes, memoryview | None]:
    if len(data) < 20:
        raise LoadError(f"{source}: the file is cut short, inside its header")
    version, length = struct.unpack_from("<II", data, 4)
    if version != 2:
        raise _other_version(source, "1.0" if version == 1 else str(version))
    if length > len(data):
        raise LoadError(f"{source}: the file is cut short; it has {len(data):,} of its {length:,} bytes")
    if data[16:20] != b"JSON":
        raise LoadError(f"{source}, byte 12: the first chunk is not JSON; the file is damaged")
    text = _chunk(data, 12, source)
    following = 20 + len(text)
    for start in (following, following + -following % 4):  # some writers leave padding out of a chunk's length
        if data[start + 4 : start + 8] == b"BIN\0":
            return bytes(text), _chunk(data, start, source)
    return bytes(text), None


def _chunk(data: bytes, start: int, source: str) -> memoryview:
    (length,) = struct.unpack_from("<I", data, start)
    content = memoryview(data)[start + 8 : start + 8 + length]
    if len(content) < length:
        raise LoadError(f"{source}, byte {start:,}: a chunk is cut short; it has {len(content):,} of {length:,} bytes")
    return content


def _parse(data: bytes, source: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(data, strict=False)
    try:
        # It is not valid JSON. Exporters pad it with zero bytes or write names in a code page, which plain text allows.
        return json.loads(decode(data), strict=False)
    except json.JSONDecodeError as error:
        where = f"{source}, line {error.lineno:,}, column {error.colno:,}"
        raise LoadError(f"{where}: the JSON is broken or cut short ({error.msg})") from None
    except ValueError:
        raise LoadError(f"{source}: the JSON holds a number with too many digits") from None
    except RecursionError:
        raise LoadError(f"{source}: the JSON is nested too deeply") from None


def _check_version(root: Entry) -> None:
    if isinstance(root.members.get("nodes"), dict):  # 1.0 keys its objects by name, and may omit its version
        raise _other_version(root.where, "1.0")
    if "asset" not in root:
        raise root.error('this is JSON, but not glTF: it has no "asset"')
    version = root.child("asset").members.get("version", "2.0")
    if isinstance(version, list | dict) or str(version).partition(".")[0] != "2":
        raise _other_version(root.where, quoted(version, 12).strip('"'))


def _other_version(source: str, version: str) -> LoadError:
    return LoadError(f"{source}: glTF {version} is not read; export it as glTF 2.0 instead")


def _check_extensions(root: Entry, model: Model, meshes: bool) -> None:
    limits.require_at_most(len(root.array("extensionsRequired")), _MOST_REQUIRED, "required extensions", root.where)
    required, used = (
        [name for name in root.array(key) if isinstance(name, str) and name not in _READ]
        for key in ("extensionsRequired", "extensionsUsed")
    )
    for name in required:
        if not name.startswith(_SHADING_ONLY if meshes else _SHADING_ONLY + _MESHES_ONLY):
            advice = f"it requires the extension {quoted(name)}, which is not read; export glTF 2.0 without it"
            raise root.error(ADVICE.get(name, advice))
    if meshes and (required or used):
        model.ignore(f"extensions that are not read: {listed(list(dict.fromkeys(required + used)))}")
