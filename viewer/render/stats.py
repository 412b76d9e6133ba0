"""What a frame drew, and the colour that stands for each level of detail."""

from dataclasses import dataclass, field

from viewer.gl.device import Work
from viewer.render.impostors.atlas import Atlas
from viewer.render.meshes import GpuMesh
from viewer.render.visibility import Visible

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


def mesh_color(level: int) -> Color:
    red, green, blue = _MESH_COLORS[level % len(_MESH_COLORS)]
    dim = 0.55 ** (level // len(_MESH_COLORS))
    return red * dim, green * dim, blue * dim


def count_frame(visible: Visible, work: Work, meshes: list[GpuMesh], atlas: Atlas | None) -> FrameStats:
    """There is no atlas at full detail."""
    levels = []
    for level, mesh in enumerate(meshes):
        robots = sum(slab.posed.level_counts[level] + slab.banked.level_counts[level] for slab in visible.slabs)
        levels.append(LevelCount(f"{mesh.geometry.triangle_count:,} triangles", mesh_color(level), robots))
    if atlas:
        levels.append(LevelCount("impostors", SPRITE_COLOR, sum(len(slab.sprites) for slab in visible.slabs)))
        levels.append(LevelCount("dots", DOT_COLOR, visible.count - sum(level.robots for level in levels)))
    impostors = (atlas.nbytes, atlas.pending) if atlas else (0, 0)
    return FrameStats(visible.count, work.triangles, work.draw_calls, work.uploaded_bytes, levels, *impostors)
