"""`robot-crowd inspect`: what a character's files hold."""

import json
import warnings
from pathlib import Path
from typing import Any

import click
import numpy as np

from robots.animation.travel import carrying_bones, root_path
from robots.character.rig import Rig
from robots.formats.errors import printable
from robots.rig.material import Material, linear_to_srgb
from viewer.commands.options import CONTEXT, files_argument, load_rig
from viewer.output.tables import aligned


@click.command(context_settings=CONTEXT)
@files_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(files: tuple[Path, ...], as_json: bool) -> None:
    """Print a character's bones, size, materials and clips, and all that was ignored or did not bind."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are part of the report
        report = describe(load_rig(files))
    click.echo(json.dumps(report, indent=2) if as_json else _as_text(report))


def describe(rig: Rig) -> dict[str, Any]:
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
        "materials": [_material(material, count) for material, count in zip(mesh.materials, faces, strict=True)],
        "clips": [_clip(rig, name) for name in rig.animations],
        "notes": list(rig.notes),
    }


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
        aligned(materials, names=1),
        aligned(clips, names=1) if report["clips"] else ["There are no clips, so it is drawn still."],
        ["Ignored or not bound:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections)
