"""What a frame drew, and the colour that stands for each level of detail."""

from dataclasses import dataclass, field

from viewer.gl.device import Work
from viewer.render.draw_list import DrawList
from viewer.render.gpu_rig import GpuRig
from viewer.render.settings import Settings

Color = tuple[float, float, float]
_MESH_COLORS: list[Color] = [(0.9, 0.2, 0.2), (1, 0.55, 0.1), (0.95, 0.9, 0.2), (0.55, 0.9, 0.2), (0.1, 0.7, 0.35)]
SPRITE_COLOR, DOT_COLOR = (0.2, 0.55, 1.0), (0.75, 0.35, 0.95)


@dataclass(frozen=True)
class LevelCount:
    name: str
    color: Color
    robots: int


@dataclass(frozen=True)
class FrameStats:
    visible: int = 0
    triangles: int = 0
    draw_calls: int = 0
    uploaded_bytes: int = 0
    levels: list[LevelCount] = field(default_factory=list)
    impostor_bytes: int = 0
    pages_to_bake: int = 0
    pages: int = 0  # that are planned, baked or not
    levels_done: float = 1.0  # below 1 while levels of detail are being made


def mesh_color(level: int) -> Color:
    red, green, blue = _MESH_COLORS[level % len(_MESH_COLORS)]
    dim = 0.55 ** (level // len(_MESH_COLORS))
    return red * dim, green * dim, blue * dim


def count_frame(work: Work, settings: Settings, crowds: list[tuple[GpuRig, DrawList]]) -> FrameStats:
    rigs, visible = dict.fromkeys(rig for rig, _ in crowds), sum(robots.visible for _, robots in crowds)
    levels = []
    for rig in rigs:
        lists = [meshes for own, robots in crowds if own is rig for meshes in (robots.posed, robots.banked)]
        counts = zip(*(meshes.level_counts for meshes in lists), strict=True)
        for level, (mesh, count) in enumerate(zip(rig.meshes(settings), counts, strict=True)):
            name = f"{mesh.geometry.triangle_count:,} triangles" + f", {rig.rig.name}" * (len(rigs) > 1)
            levels.append(LevelCount(name, mesh_color(level), sum(count)))
    if settings.quality == "full":
        return FrameStats(visible, work.triangles, work.draw_calls, work.uploaded_bytes, levels)
    levels.append(LevelCount("impostors", SPRITE_COLOR, sum(len(robots.sprites.ids) for _, robots in crowds)))
    levels.append(LevelCount("dots", DOT_COLOR, visible - sum(level.robots for level in levels)))
    baking = {rig for rig, robots in crowds if len(robots.sprites.ids) + len(robots.dots.ids)}
    impostors = sum(rig.atlas.nbytes for rig in rigs), sum(rig.atlas.pending for rig in baking)
    pages = sum(len(frames) for rig in rigs for frames in rig.atlas.plan.frames.values())
    done = min((rig.levels_done for rig in rigs), default=1.0)
    return FrameStats(visible, work.triangles, work.draw_calls, work.uploaded_bytes, levels, *impostors, pages, done)
