"""What `robot-crowd inspect` tells of a character."""

import math
import re
from typing import Any

import numpy as np

from robots.animation.travel import carrying_bones, root_path
from robots.character.rig import BoneMap, Rig
from robots.character.roles import ordinary_gaits
from robots.character.seams import seam_bone
from robots.character.stride import measure_footwork
from robots.character.variants import primitives_of
from robots.geometry.transforms import to_model_space
from robots.motion.locomotion import Locomotion
from robots.rig.material import BLANK, Material, linear_to_srgb
from viewer.output.text import aligned, counted
from viewer.world.scene_spec import SceneSpec

_VISIBLE_SEAM, _NEARLY_CLOSED = 0.005, 0.05  # of the character's size


def describe_character(loaded: SceneSpec) -> dict[str, Any]:
    """Clips are measured on the whole character, since all its variants play them alike."""
    rig = loaded.rig
    skeleton, mesh = rig.skeleton, rig.mesh
    faces = np.bincount(mesh.triangle_materials, minlength=len(mesh.materials)).tolist()
    return {
        "name": rig.name,
        "triangles": len(mesh.triangles),
        "vertices": len(mesh.positions),
        "weights_per_vertex": mesh.weights.shape[1],
        "size_m": np.ptp(rig.vertices(), axis=0).round(6).tolist(),
        "bones": [
            {"name": name, "parent": parent, "depth": depth}
            for name, parent, depth in zip(skeleton.names, skeleton.parents.tolist(), skeleton.depths(), strict=True)
        ],
        "joints": _joints(rig),
        "parts": _parts(rig),
        "materials": [_material(each, count) for each, count in zip(mesh.materials, faces, strict=True) if count],
        "clips": _clips(loaded.whole),
        "retargeted": [_bone_map(each) for each in rig.bone_maps],
        "notes": list(rig.notes),
    }


def _joints(rig: Rig) -> list[dict[str, Any]]:
    """In radians and metres. JSON has no infinity, so a missing limit is None."""
    return [
        {"name": joint.name, "type": "slide" if joint.slides else "hinge"}
        | {
            key: value if math.isfinite(value := float(getattr(joint, key))) else None
            for key in ("low", "high", "rest")
        }
        for joint in (rig.articulation.joints if rig.articulation else ())
    ]


def _joints_as_text(joints: list[dict[str, Any]]) -> list[str]:
    rows = [["joint", "type", "low", "high", "rest"]]
    for joint in joints:
        values = ("-" if joint[key] is None else f"{joint[key]:z.3f}" for key in ("low", "high", "rest"))
        rows.append([joint["name"], joint["type"], *values])
    return [
        f"{counted(len(joints), 'joint')}, in the order of their values; radians and metres",
        *aligned(rows, names=2),
    ]


def _bone_map(found: BoneMap) -> dict[str, Any]:
    return {
        "source": found.source,
        "clips": list(found.clips),
        "map": [{"role": role, "source": theirs, "bone": ours} for role, theirs, ours in found.pairs],
        "left_out": list(found.left_out),
        "undriven": list(found.undriven),
    }


def _bone_map_as_text(found: dict[str, Any]) -> list[str]:
    rows = [["role", "source bone", "our bone"], *(list(pair.values()) for pair in found["map"])]
    return [
        f"Retargeted from {found['source']}: {', '.join(found['clips'])}",
        *aligned(rows, names=3),
        f"Source bones left out: {', '.join(found['left_out']) or 'none'}",
        f"Our bones that only follow their parents: {', '.join(found['undriven']) or 'none'}",
    ]


def _parts(rig: Rig) -> list[dict[str, Any]]:
    parts: dict[str, dict[str, Any]] = {
        name: {"name": name, "triangles": count, "materials": [], "tinted": []}
        for name, count in zip(rig.parts, np.bincount(rig.mesh.triangle_parts).tolist(), strict=True)
    }
    for (part, material), is_tinted in primitives_of(rig.mesh).items():
        parts[part]["materials"].append(material)
        parts[part]["tinted"] += [material] * is_tinted
    return list(parts.values())


def _material(material: Material, triangles: int) -> dict[str, Any]:
    texture = None if material.texture is BLANK else material.texture
    return {
        "name": material.name,
        "triangles": triangles,
        "color": "#" + bytes(np.rint(linear_to_srgb(material.color[:3]) * 255).astype(np.uint8)).hex(),
        "texture": texture and {"name": texture.name, "size": texture.pixels.shape[1::-1]},
        "metallic": material.metallic,
        "roughness": material.roughness,
        "maps": [kind for kind, found in vars(material.maps).items() if found],
        "alpha_cutoff": material.alpha_cutoff,
        "double_sided": material.double_sided,
    }


def _clips(rig: Rig) -> list[dict[str, Any]]:
    gaits = {name for names in ordinary_gaits(rig).values() for name in names}
    facing = Locomotion.of(rig).facing
    return [_clip(rig, name, facing, is_gait=name in gaits) for name in rig.animations]


def _clip(rig: Rig, name: str, facing: float, is_gait: bool) -> dict[str, Any]:
    clip, baked = rig.animations[name], rig.animations.baked[rig.animations.index(name)]
    travel = root_path(baked, carrying_bones(rig.skeleton, rig.mesh))[-1]
    ends = clip.matrices(rig.skeleton, np.array([0, clip.duration]))
    first, last = rig.mesh.skin(to_model_space(ends, rig.skeleton.parents))
    gap = float(np.linalg.norm(last - travel - first, axis=1).max())
    stride, slip = measure_footwork(rig, name, facing)
    relative_gap = gap / rig.animations.size
    # No format says which clips loop. Take it that gaits do, and clips that are named so or end near their first pose.
    loops = is_gait or relative_gap < _NEARLY_CLOSED or bool(re.search("(?i)loop|cycle", name))
    return {
        "name": name,
        "duration": clip.duration,
        "animated_bones": len(clip.tracks),
        "baked_rows": len(baked.times),
        "baked_bytes": baked.nbytes,
        "baked_error_m": round(baked.error, 7),
        "seam_gap_m": round(gap, 6),  # with the root's travel taken off
        "root_travel_m": round(float(np.linalg.norm(travel)), 6),
        "speed_m_s": round(stride.speed, 6) if stride else 0.0,
        "facing_deg": round(math.degrees(stride.direction), 1) if stride else None,
        "foot_slip_m_s": round(slip, 6),
        "seam_bone": seam_bone(rig, *ends) if relative_gap > _VISIBLE_SEAM else None,
        "loop_jumps": loops and relative_gap > _VISIBLE_SEAM,
    }


def _parts_as_text(parts: list[dict[str, Any]]) -> list[str]:
    """One part may have dozens of materials, so that column comes last and is not padded."""
    lines = aligned([["part", "triangles"], *([part["name"], f"{part['triangles']:,}"] for part in parts)], names=1)
    materials = [
        ", ".join(name + " (tinted)" * (name in part["tinted"]) for name in part["materials"]) for part in parts
    ]
    return [f"{line}  {names}" for line, names in zip(lines, ["materials", *materials], strict=True)]


def _materials_as_text(materials: list[dict[str, Any]]) -> list[str]:
    rows = [["material", "triangles", "colour", "metallic", "roughness", "texture", "maps"]]
    for material in materials:
        texture = material["texture"] and "{} ({}x{})".format(material["texture"]["name"], *material["texture"]["size"])
        surface = [material["color"], f"{material['metallic']:.2f}", f"{material['roughness']:.2f}"]
        images = [texture or "-", ", ".join(material["maps"]) or "-"]
        rows.append([material["name"], f"{material['triangles']:,}", *surface, *images])
    return aligned(rows, names=1)


def _clips_as_text(clips: list[dict[str, Any]]) -> list[str]:
    rows = [["clip", "seconds", "bones", "baked kB", "error mm", "seam mm", "travel m", "m/s", "facing", "slip m/s"]]
    for clip in clips:
        millimetres = (f"{1000 * clip[key]:.1f}" for key in ("baked_error_m", "seam_gap_m"))
        timing = [f"{clip['duration']:.3f}", str(clip["animated_bones"]), f"{clip['baked_bytes'] / 1000:.0f}"]
        stride = [f"{clip['speed_m_s']:.2f}", f"{clip['facing_deg']:.0f}"] if clip["speed_m_s"] else ["-", "-"]
        ground = [f"{clip['root_travel_m']:.2f}", *stride, f"{clip['foot_slip_m_s']:.2f}"]
        rows.append([clip["name"], *timing, *millimetres, *ground])
    seams = [
        f"  {clip['name']}: {1000 * clip['seam_gap_m']:.0f} mm, most of all from the bone {clip['seam_bone']}"
        for clip in clips
        if clip["loop_jumps"]
    ]
    return aligned(rows, names=1) + (["", "Loops that jump at their seam:", *seams] if seams else [])


def character_as_text(report: dict[str, Any]) -> list[list[str]]:
    size = " x ".join(f"{side:.3g}" for side in report["size_m"])
    counts = f"{counted(report['triangles'], 'triangle')}, {counted(report['vertices'], 'vertex', 'vertices')}"
    bones = report["bones"]
    return [
        [f"{report['name']}: {counts}, {size} m, {counted(report['weights_per_vertex'], 'weight')} a vertex at most"],
        [counted(len(bones), "bone"), *("  " * (bone["depth"] + 1) + bone["name"] for bone in bones)],
        _joints_as_text(report["joints"]) if report["joints"] else [],
        _parts_as_text(report["parts"]),
        _materials_as_text(report["materials"]),
        _clips_as_text(report["clips"]) if report["clips"] else ["There are no clips, so it is drawn still."],
        *map(_bone_map_as_text, report["retargeted"]),
        ["Ignored or not bound:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
    ]
