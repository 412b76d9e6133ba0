"""SceneEditor: applies the user's changes to the scene, the count, the character, its parts and the replay."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import robots
from robots.character.rig import Rig
from robots.formats.loading import bundled_path
from viewer.app import track_loading
from viewer.app.loading import Loaded, Loading, Report, Result, load_character, robot_among
from viewer.app.state import Notice, ViewerState
from viewer.app.track_loading import OpenReplay, Question
from viewer.app.walker import tracks_of
from viewer.gl.errors import GraphicsError
from viewer.output.text import counted
from viewer.world.part_choice import PartChoice
from viewer.world.replay_spec import BuiltReplay, ReplaySpec
from viewer.world.scene_spec import SceneSpec
from viewer.world.world import Item

_USUAL_COUNT = 100


class SceneEditor:
    """`try_drawing` raises GraphicsError for items that cannot be drawn. A script's own crowds are never replaced."""

    def __init__(self, state: ViewerState, try_drawing: Callable[[Sequence[Item]], None]) -> None:
        self._state, self._try_drawing = state, try_drawing
        self.loading: Loading[Any] | None = None
        self.question: Question | None = None
        self._put_aside: SceneSpec | None = None  # the crowd to go back to from a replay
        self._robot_warnings: list[str] = []  # of a robot that was dropped with rollouts, whose notice replaces its own

    def rebuild(self, **changes: Any) -> bool:
        """Make the crowd again with some fields of its SceneSpec changed. If that fails, the old one stays."""
        state, old = self._state, self._state.crowd
        if not state.opens_files or old is None:
            return False
        before, was_replay = self._crowd_spec, state.spec is None
        parts = before.parts or PartChoice(before.rig) if was_replay else state.parts.choice(old)
        parts = parts.carried_to(changes["rig"]) if "rig" in changes else parts
        spec, scale = replace(before, **changes).with_parts(parts), state.scales.get(old, 1.0)
        try:
            crowd = spec.build()
            if not was_replay:
                crowd.step_rate, crowd.in_place = old.step_rate, old.in_place
            crowd.set_appearance(scales=crowd.scales * scale)
            spec.keep_on_ground(crowd, 1.0, scale)
            state.limit_full_detail([crowd], len(crowd))
            self._try_drawing([crowd, *spec.props])
        except (GraphicsError, MemoryError) as error:
            self._refuse(error)
            return False
        state.scales[crowd] = scale
        state.parts.choose(crowd, parts)
        state.replace([crowd, *spec.props], spec, afresh=was_replay)
        if not was_replay and (state.navigator.untouched or set(changes) != {"count"}):
            state.frame()
        return True

    def choose_parts(self, choice: PartChoice) -> None:
        """Draw the panel's crowd with other parts. Its robots go on as they were."""
        state, crowd = self._state, self._state.crowd
        if crowd is None:
            return
        if not choice.shown:
            state.tell("At least one part has to be shown.")
            return
        before = state.parts.choice(crowd)
        try:
            state.parts.choose(crowd, choice)
            self._try_drawing(state.world.items)
            # A scene's colours are pale on a character that is tinted all over, and strong on chosen parts.
            if state.spec and choice.rig.mesh.limits_tint != before.rig.mesh.limits_tint:
                crowd.set_appearance(colors=state.spec.with_parts(choice).build().colors)
        except (GraphicsError, MemoryError) as error:
            state.parts.choose(crowd, before)
            self._refuse(error)

    def open_files(self, paths: list[Path], busy: bool = False, as_clips: bool = False) -> None:
        """Start to load files: as tracks or rollouts, as a character or a replay's figure, or as more clips.

        `as_clips` retargets their clips on to the present character.
        """
        state = self._state
        if not (state.opens_files and paths) or self._is_busy(busy):
            return
        opened, robot, self._robot_warnings = self._open_replay, robot_among(paths), []
        spec = track_loading.spec_for(paths, opened.spec if opened else None, self._character)
        if spec and robot and spec.file in paths:
            rest = [path for path in paths if path != robot]
            self._load(robot.name, partial(load_character, [robot], None), partial(self._show_character, then=rest))
        elif spec:
            self._read_replay(spec, warnings=track_loading.left_out(paths, spec))
        elif opened and tracks_of(opened.built.replay):
            self._load_figure(paths, opened, as_clips)
        else:
            self._load(
                paths[0].name, partial(load_character, paths, state.spec, as_clips=as_clips), self._show_character
            )

    def ask_again(self) -> None:
        if (opened := self._open_replay) and not self._is_busy():
            self.question = Question.about(opened.spec)

    def answer(self) -> None:
        if self.question and (spec := self.question.answered()):
            self._read_replay(spec, asked=True)

    def use_pedestrian(self) -> None:
        if (opened := self._open_replay) and not self._is_busy():
            self._load("the pedestrian", lambda _: track_loading.with_figure(opened, None), self._show_replay)

    def show_crowd(self) -> None:
        """In place of the replay: the crowd that it replaced, or a new one of the character that was dropped on it."""
        if self._open_replay and not self._is_busy():
            self.rebuild(clip=None)

    def update(self) -> None:
        """Show what has finished loading."""
        if (loading := self.loading) and loading.done:
            self.loading = None
            loading.finish()

    @property
    def _open_replay(self) -> OpenReplay | None:
        spec, replay = self._state.replay_spec, self._state.replay
        if spec is None or replay is None:
            return None
        # Its first colouring may name a column that another reading lacks. The present one is carried over instead.
        spec = replace(spec, trails=replay.trails, color=None, color_range=None)
        return OpenReplay(spec, BuiltReplay(replay, list(self._state.world.items), []))

    @property
    def _crowd_spec(self) -> SceneSpec:
        if spec := self._state.spec or self._put_aside:
            return spec
        replay = self._state.replay
        return SceneSpec(replay.crowd.rig if replay and not tracks_of(replay) else robots.load(), _USUAL_COUNT)

    @property
    def _character(self) -> Rig | None:
        """With the parts that the user has chosen."""
        return None if (crowd := self._state.crowd) is None else self._state.parts.choice(crowd).rig

    def _is_busy(self, testing: bool = False) -> bool:
        if busy := testing or self.loading is not None:
            self._state.tell("Wait for the load or the stress test that is under way, then try again.")
        return busy

    def _load(
        self,
        name: str,
        job: Callable[[Report], Result],
        on_loaded: Callable[[Result], None],
        on_error: Callable[[str], None] | None = None,
    ) -> None:
        self._state.notice = self.question = None
        self.loading = Loading(name, job, on_loaded, on_error or partial(self._state.tell, is_error=True))

    def _read_replay(self, spec: ReplaySpec, asked: bool = False, warnings: Sequence[str] = ()) -> None:
        def job(_: Report) -> OpenReplay:
            built = spec.build()
            built.warnings.extend(warnings)
            return OpenReplay(spec, built)

        def ask_or_tell(error: str) -> None:
            if asked or track_loading.can_be_answered(error):
                self.question = Question.about(spec, error)
            else:
                self._state.tell(track_loading.in_dialogs_words(error), is_error=True)

        self._load(spec.file.name, job, self._show_replay, ask_or_tell)

    def _load_figure(self, paths: list[Path], opened: OpenReplay, as_clips: bool) -> None:
        old_figure = opened.spec.figure or SceneSpec(
            opened.built.replay.crowd.rig, 1, files=(bundled_path("pedestrian"),)
        )
        crowd_spec = self._crowd_spec

        def job(report: Report) -> OpenReplay:
            loaded = load_character(paths, old_figure, report, as_clips)
            parts = (old_figure.parts or PartChoice(old_figure.rig)).carried_to(loaded.rig)
            figure = replace(crowd_spec, files=loaded.files, retarget=loaded.retarget, clip=None).with_parts(parts)
            changed = track_loading.with_figure(opened, figure)
            changed.built.warnings.extend(loaded.warnings)
            return changed

        def show(changed: OpenReplay) -> None:
            self._put_aside = changed.spec.figure
            self._show_replay(changed)

        self._load(paths[0].name, job, show)

    def _show_character(self, loaded: Loaded, then: Sequence[Path] = ()) -> None:
        """`then` are the files to open on it."""
        rig, scene_plays_clips = loaded.rig, any(crowd.controllers for crowd in self._state.world.crowds)
        if self.rebuild(
            rig=rig, files=loaded.files, retarget=loaded.retarget, clip=None if scene_plays_clips else loaded.new_clip
        ):
            moves = counted(len(rig.joints), "joint") if rig.articulation else counted(len(rig.animations), "clip")
            if retargeted := sum(len(each.clips) for each in rig.bone_maps):
                moves += f", {retargeted} retargeted"
            triangles = counted(len(rig.mesh.triangles), "triangle")
            self._announce(f"Loaded {rig.name}: {triangles}, {moves}", loaded.warnings)
            self.open_files(list(then))
            self._robot_warnings = loaded.warnings if then else []

    def _show_replay(self, opened: OpenReplay) -> None:
        state, (spec, (replay, items, warnings)), old = self._state, opened, self._open_replay
        try:
            self._try_drawing(items)
        except (GraphicsError, MemoryError) as error:
            self._refuse(error)
            return
        if state.spec and state.crowd is not None:
            self._put_aside = state.spec.with_parts(state.parts.choice(state.crowd))
        if old and old.spec.file == spec.file:
            track_loading.carry_over(old.built.replay, replay)
        is_new = not old or not track_loading.is_same_recording(old.built.replay, replay)
        state.replace(items, spec, afresh=is_new)
        start, end = map(state.timeline.text, (replay.start, replay.end))
        summary = f"Loaded {spec.file.name}: {counted(len(replay.crowd), state.noun)}, from {start} to {end}"
        summary = summary if is_new else f"The walkers' figure is now {replay.crowd.rig.name}."
        self._announce(summary, [*map(track_loading.in_dialogs_words, warnings), *self._robot_warnings])
        self._robot_warnings = []

    def _announce(self, summary: str, warnings: list[str]) -> None:
        self._state.notice = Notice("\n".join([summary, *warnings[:6]]), stays=bool(warnings))

    def _refuse(self, error: Exception) -> None:
        self._state.tell(f"The crowd is unchanged: {str(error) or 'there is not enough memory'}", is_error=True)
