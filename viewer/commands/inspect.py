"""`robot-crowd inspect`: what a character's files hold."""

import json
import warnings
from pathlib import Path
from typing import Any

import click
import numpy as np

from robots.animation.travel import carrying_bones, root_path
from robots.character.rig import Rig
from robots.character.variants import primitives_of
from robots.formats.errors import printable
from robots.rig.material import Material, linear_to_srgb
from viewer.commands.options import CONTEXT, character_options, load_character
from viewer.output.tables import aligned
from viewer.world.part_choice import PartChoice


@click.command(context_settings=CONTEXT)
@character_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(files: tuple[Path, ...], hide: tuple[str, ...], tint: tuple[str, ...], as_json: bool) -> None:
    """Print a character's bones, size, parts, materials and clips, and all that was ignored or did not bind."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are part of the report
        report = describe(load_character(files, hide, tint))
    click.echo(json.dumps(report, indent=2) if as_json else _as_text(report))


def describe(choice: PartChoice) -> dict[str, Any]:
    """Clips are measured on the whole character, since all its variants play them alike."""
    rig = choice.rig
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
        "parts": _parts(rig),
        "materials": [_material(each, count) for each, count in zip(mesh.materials, faces, strict=True) if count],
        "clips": [_clip(choice.whole, name) for name in rig.animations],
        "notes": list(rig.notes),
    }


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
    texture = material.texture
    return {
        "name": material.name,
        "triangles": triangles,
        "color": "#" + bytes(np.rint(linear_to_srgb(material.color[:3]) * 255).astype(np.uint8)).hex(),
        "texture": texture and {"name": texture.name, "size": texture.pixels.shape[1::-1]},
        "alpha_cutoff": material.alpha_cutoff,
        "double_sided": material.double_sided,
    }


def _clip(rig: Rig, name: str) -> dict[str, Any]:
    clip, baked = rig.animations[name], rig.animations.baked[rig.animations.index(name)]
    travel = root_path(baked, carrying_bones(rig.skeleton, rig.mesh))[-1]
    seam = rig.vertices(name, clip.duration) - travel - rig.vertices(name, 0)
    return {
        "name": name,
        "duration": clip.duration,
        "animated_bones": len(clip.tracks),
        "baked_rows": len(baked.times),
        "baked_bytes": baked.nbytes,
        "baked_error_m": round(baked.error, 7),
        "seam_gap_m": round(float(np.linalg.norm(seam, axis=1).max()), 6),  # with the root's travel taken off
        "root_travel_m": round(float(np.linalg.norm(travel)), 6),
    }


def _parts_as_text(parts: list[dict[str, Any]]) -> list[str]:
    """One part may have dozens of materials, so that column comes last and is not padded."""
    lines = aligned([["part", "triangles"], *([part["name"], f"{part['triangles']:,}"] for part in parts)], names=1)
    materials = [
        ", ".join(name + " (tinted)" * (name in part["tinted"]) for name in part["materials"]) for part in parts
    ]
    return [f"{line}  {names}" for line, names in zip(lines, ["materials", *materials], strict=True)]


def _as_text(report: dict[str, Any]) -> str:
    size = " x ".join(f"{side:.3g}" for side in report["size_m"])
    counts = f"{report['triangles']:,} triangles, {report['vertices']:,} vertices"
    materials = [["material", "triangles", "colour", "texture"]]
    for material in report["materials"]:
        texture = material["texture"] and "{} ({}x{})".format(material["texture"]["name"], *material["texture"]["size"])
        materials.append([material["name"], f"{material['triangles']:,}", material["color"], texture or "-"])
    clips = [["clip", "seconds", "bones", "baked kB", "error mm", "seam mm", "travel m"]]
    for clip in report["clips"]:
        millimetres = (f"{1000 * clip[key]:.1f}" for key in ("baked_error_m", "seam_gap_m"))
        timing = [f"{clip['duration']:.3f}", str(clip["animated_bones"]), f"{clip['baked_bytes'] / 1000:.0f}"]
        clips.append([clip["name"], *timing, *millimetres, f"{clip['root_travel_m']:.2f}"])
    sections = [
        [f"{report['name']}: {counts}, {size} m, {report['weights_per_vertex']} weights a vertex at most"],
        [f"{len(report['bones'])} bones", *("  " * (bone["depth"] + 1) + bone["name"] for bone in report["bones"])],
        _parts_as_text(report["parts"]),
        aligned(materials, names=1),
        aligned(clips, names=1) if report["clips"] else ["There are no clips, so it is drawn still."],
        ["Ignored or not bound:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections)
