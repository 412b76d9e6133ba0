"""ReplaySpec: what `robot-crowd play` shows of tracks or rollouts, and the window when one is dropped on it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from robots.character.rig import Rig
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import ascii_start, decode, read_bytes
from robots.formats.track_files import is_array_file
from robots.props.prop import Prop
from robots.replay.qpos_columns import is_qpos_table
from robots.replay.reading.read import read_tracks_quietly
from robots.replay.reading.reading import COLUMNS
from robots.replay.replay import PERSON_HEIGHT, Replay, ReplayView
from robots.replay.rollouts import QuietRollouts, Rollouts
from robots.replay.tracks import Tracks
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import Item

CHARACTER = "--character"
WALL_HEIGHT = 0.6  # metres; from the usual camera, that hides no more than the legs of those just behind
_WKT_START = re.compile(rb"(?i)(multi)?(polygon|linestring|linearring|geometrycollection)\b")


class BuiltReplay(NamedTuple):
    replay: Replay
    items: list[Item]  # the replay, its walls and the other props
    warnings: list[str]


@dataclass(frozen=True)
class ReplaySpec:
    file: Path
    fps: float | None = None  # these three go to `read_tracks`, and the first to `Rollouts` too
    unit: str | None = None
    columns: str | None = None
    rig: Rig | None = None  # None is the pedestrian, which will not do for rollouts
    height: float = PERSON_HEIGHT
    # "speed", "id", a column, "none", or one colour: "orange", "#ff8000" or "1,0.5,0".
    color: str | None = None  # None is speed for tracks, and their own colours for robots
    color_range: tuple[float, float] | None = None
    trails: float = 0
    walls: Path | None = None  # a WKT plan or a mesh, in place of the file's own
    wall_height: float = WALL_HEIGHT  # 0 leaves them out
    props: tuple[Prop, ...] = ()
    quaternion: str = "wxyz"  # of rollouts
    figure: SceneSpec | None = None  # how `rig` was loaded, so that clips can be added to it

    @property
    def is_rollouts(self) -> bool:
        """It looks at the start of the file, and never raises."""
        return is_array_file(self.file) or (not (self.unit or self.columns) and is_qpos_table(self.file, self.rig))

    def build(self) -> BuiltReplay:
        """Raises LoadError. It may run on a thread."""
        walls = _read_walls(self.walls) if self.walls and self.wall_height else None  # first, as it fails sooner
        recording, warnings = self._read()
        color = self.color or ("speed" if isinstance(recording, Tracks) else "none")
        try:
            replay = Replay(recording, self.rig, color=None, trails=self.trails, height=self.height)
            replay.color_by(_color(color, ReplayView(replay).color_choices), self.color_range)
        except ValueError as error:
            raise LoadError(f"{self.file.name}: {error}") from None
        scale = ReplayView(replay).color_scale
        if self.color_range and (scale is None or scale.labels):
            warnings.append(f"the colour range is ignored, because {quoted(color)} has no colour bar")
        walls = walls or (recording.walls if isinstance(recording, Tracks) else None)
        low_walls = [_at_height(walls, self.wall_height)] if walls and self.wall_height else []
        return BuiltReplay(replay, [replay, *low_walls, *self.props], list(warnings))

    def _read(self) -> tuple[Tracks | Rollouts, list[str]]:
        if not self.is_rollouts:
            return read_tracks_quietly(self.file, fps=self.fps, unit=self.unit, columns=self.columns)
        if self.rig is None or self.rig.articulation is None:
            advice = f"give the URDF or MJCF file of their robot as {CHARACTER}"
            lack = f", and {quoted(self.rig.name)} has no joints" if self.rig else ""
            advice += ", or for tracks, name the columns with " + COLUMNS if not is_array_file(self.file) else ""
            raise LoadError(f"{self.file.name}: this file holds rollouts{lack}; {advice}")
        try:
            rollouts = QuietRollouts(self.file, self.fps, self.quaternion)
        except ValueError as error:
            raise LoadError(f"{self.file.name}: {error}") from None
        return rollouts, rollouts.warnings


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
