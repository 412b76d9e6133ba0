"""Opening tracks or rollouts in the window, asking for what the file does not say, and changing the walkers' figure."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from robots.character.rig import Rig
from robots.formats.errors import listed
from robots.formats.files import decode
from robots.formats.track_files import STREAM_ERRORS, is_array_file, is_track_file, signed_format, start_of
from robots.motion.locomotion import Locomotion
from robots.replay.reading.reading import COLUMNS, FPS, UNIT, as_rate
from robots.replay.replay import Replay, ReplayView
from robots.replay.rollouts import QUATERNION_ORDERS
from viewer.app.loading import ADDING_CLIPS
from viewer.world.replay_spec import CHARACTER, WALL_HEIGHT, BuiltReplay, ReplaySpec
from viewer.world.scene_spec import SceneSpec

WALLS_SUFFIX = ".wkt"
_FIELDS = {COLUMNS: "Columns", FPS: "Rate", UNIT: "Unit"}  # what the readers call each option, and what the dialog does
_OTHER_WORDS = {
    f"as {CHARACTER}": "first",
    **{f'give `quaternion="{order}"` (--quaternion {order})': "choose it under Read as" for order in QUATERNION_ORDERS},
}
_FIRST_LINES = 6


class OpenReplay(NamedTuple):
    spec: ReplaySpec
    built: BuiltReplay


@dataclass
class Question:
    """How a file is to be read. The dialog edits the answers, and an empty one leaves it to the file."""

    spec: ReplaySpec
    reason: str
    first_lines: list[str]
    columns: str
    rate: str
    unit: str
    quaternion: str | None  # None for tracks; rollouts have it in place of the columns and the unit

    @classmethod
    def about(cls, spec: ReplaySpec, reason: str = "") -> "Question":
        rate = f"{spec.fps:.10g}" if spec.fps else ""
        answers = spec.columns or "", rate, spec.unit or "", spec.quaternion if spec.is_rollouts else None
        return cls(spec, in_dialogs_words(reason), _first_lines(spec.file), *answers)

    def answered(self) -> ReplaySpec | None:
        """None if the answers will not do, and `reason` then says why."""
        if (fps := as_rate(self.rate)) is None and self.rate.strip():
            self.reason = "Rate must be a positive number of frames a second, such as 25 or 29.97."
            return None
        if self.quaternion:
            return replace(self.spec, fps=fps, quaternion=self.quaternion)
        return replace(self.spec, fps=fps, unit=self.unit or None, columns=self.columns.strip() or None)


def is_recording(path: Path) -> bool:
    return is_array_file(path) or is_track_file(path)


def spec_for(paths: list[Path], shown: ReplaySpec | None, rig: Rig | None) -> ReplaySpec | None:
    """The replay that dropped files ask for, if any. A plan goes with the tracks beside it, or with those `shown`.

    Rollouts are played on `rig`, the window's character.
    """
    file = next(filter(is_recording, paths), None)
    walls = next((path for path in paths if path.suffix.lower() == WALLS_SUFFIX), None)
    if file is not None:
        kept = shown or ReplaySpec(file)
        spec = ReplaySpec(
            file, rig=rig, height=kept.height, trails=kept.trails, walls=walls, quaternion=kept.quaternion
        )
        walked = ReplaySpec(file) if kept.is_rollouts else kept
        return spec if spec.is_rollouts else replace(spec, rig=walked.rig, figure=walked.figure)
    if shown is None or walls is None:
        return None
    return replace(shown, walls=walls, wall_height=shown.wall_height or WALL_HEIGHT)


def left_out(paths: list[Path], spec: ReplaySpec) -> list[str]:
    """A warning of dropped files that are not used. Vadere's scenario is found through its tracks."""
    names = [path.name for path in paths if path not in (spec.file, spec.walls) and path.suffix != ".scenario"]
    return [f"A replay opens one file at a time, so these are left out: {listed(names)}"] * bool(names)


def can_be_answered(error: str) -> bool:
    return any(option in error for option in _FIELDS)


def in_dialogs_words(message: str) -> str:
    for option, field in (_FIELDS | _OTHER_WORDS).items():
        message = message.replace(option, field)
    return message


def with_figure(shown: OpenReplay, figure: SceneSpec | None) -> OpenReplay:
    """The same tracks and walls, without reading them again. None is the pedestrian."""
    old, items, _ = shown.built
    spec = replace(shown.spec, rig=figure.rig if figure else None, figure=figure)
    replay = Replay(ReplayView(old).recording, spec.rig, color=None, height=spec.height)
    walks = Locomotion.of(replay.crowd.rig).gaits.walk.rate_per_speed
    warnings = [] if walks else [f"It has no clip that walks, so it glides. {ADDING_CLIPS}"]
    return OpenReplay(spec, BuiltReplay(replay, [replay if item is old else item for item in items], warnings))


def is_same_recording(a: Replay, b: Replay) -> bool:
    return ReplayView(a).recording is ReplayView(b).recording


def carry_over(old: Replay, new: Replay) -> None:
    """Give a replay of the same file the time, trails and colouring that the user had."""
    name, scale = ReplayView(old).colored_by, ReplayView(old).color_scale
    new.trails = old.trails
    if name is None:
        new.color_by(old.crowd.colors[0])
    elif name in ReplayView(new).color_choices:
        keeps_range = is_same_recording(old, new) and scale and not scale.labels
        new.color_by(name, (scale.low, scale.high) if scale and keeps_range else None)
    if new.start <= old.time <= new.end:
        new.seek(old.time)


def _first_lines(file: Path) -> list[str]:
    """Of a table, to read the order of its columns from. Comments may go on for pages, so its rows come first."""
    try:
        start = start_of(file) if file.is_file() and not is_array_file(file) else b""
    except STREAM_ERRORS:
        return []
    lines = [] if signed_format(start) else [line for line in decode(start[:8192]).splitlines() if line.strip()]
    first_row = next((at for at, line in enumerate(lines) if not line.startswith("#")), 0)
    return [line[:200].expandtabs(4) for line in lines[max(first_row - 2, 0) :][:_FIRST_LINES]]
