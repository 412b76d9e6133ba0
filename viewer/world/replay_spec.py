"""ReplaySpec: what `robot-crowd play` shows of a track file, and the window when one is dropped on it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from robots.character.rig import Rig
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import ascii_start, decode, read_bytes
from robots.props.prop import Prop
from robots.replay.reading.read import read_tracks_quietly
from robots.replay.replay import PERSON_HEIGHT, Replay, ReplayView
from viewer.world.world import Item

WALL_HEIGHT = 0.6  # metres; from the usual camera, that hides no more than the legs of those just behind
_WKT_START = re.compile(rb"(?i)(multi)?(polygon|linestring|linearring|geometrycollection)\b")


class Staged(NamedTuple):
    replay: Replay
    items: list[Item]  # the replay, its walls and the other props
    warnings: list[str]


@dataclass(frozen=True)
class ReplaySpec:
    file: Path
    fps: float | None = None  # these three go to `read_tracks`
    unit: str | None = None
    columns: str | None = None
    rig: Rig | None = None  # None is the pedestrian
    height: float = PERSON_HEIGHT
    color: str = "speed"  # or "id", a column, "none", or one colour: "orange", "#ff8000" or "1,0.5,0"
    color_range: tuple[float, float] | None = None
    trails: float = 0
    walls: Path | None = None  # a WKT plan or a mesh, in place of the file's own
    wall_height: float = WALL_HEIGHT  # 0 leaves them out
    props: tuple[Prop, ...] = ()

    def build(self) -> Staged:
        """Raises LoadError. It may run on a thread."""
        walls = _read_walls(self.walls) if self.walls and self.wall_height else None  # first, as it fails sooner
        tracks, warnings = read_tracks_quietly(self.file, fps=self.fps, unit=self.unit, columns=self.columns)
        try:
            replay = Replay(tracks, self.rig, color=None, trails=self.trails, height=self.height)
            replay.color_by(_color(self.color, ReplayView(replay).color_choices), self.color_range)
        except ValueError as error:
            raise LoadError(f"{self.file.name}: {error}") from None
        scale = ReplayView(replay).color_scale
        if self.color_range and (scale is None or scale.labels):
            warnings.append(f"the colour range is ignored, because {quoted(self.color)} has no colour bar")
        walls = walls or tracks.walls
        low_walls = [_at_height(walls, self.wall_height)] if walls and self.wall_height else []
        return Staged(replay, [replay, *low_walls, *self.props], warnings)


def _color(text: str, choices: tuple[str, ...]) -> str | tuple[float, ...] | None:
    """A column's name goes before a colour's."""
    from PIL import ImageColor

    if alike := [name for name in choices if name.casefold() == text.casefold()]:
        return text if text in alike else alike[0]
    if text.lower() == "none":
        return None
    with suppress(ValueError):
        return tuple(byte / 255 for byte in ImageColor.getrgb(text)[:3])
    with suppress(ValueError):
        if len(rgb := tuple(map(float, text.split(",")))) == 3 and all(0 <= part <= 1 for part in rgb):
            return rgb
    raise ValueError(
        f"there is no {quoted(text)} to colour by; give one of {listed([*choices], 20)}, "
        'or a colour such as "orange", "#ff8000" or "1,0.5,0"'
    )


def _read_walls(path: Path) -> Prop:
    data = read_bytes(path)
    if path.suffix.lower() != ".wkt" and not _WKT_START.match(ascii_start(data)):
        return Prop.load(path)
    try:
        return Prop.walls(re.split(r"(?<=\))\s*(?=[A-Za-z])", decode(data)))  # a file may have a shape on each line
    except ValueError as error:
        raise LoadError(f"{path.name}: {error}") from None


def _at_height(walls: Prop, height: float) -> Prop:
    """Plain walls with their top at this height. What lies on the ground stays there."""
    if (top := walls.bounds[1, 1]) <= 0:
        return walls
    scaled = Prop(walls.mesh.positions * (1, height / top, 1), walls.mesh.triangles)
    scaled.name, scaled.walkable = walls.name, False
    return scaled
