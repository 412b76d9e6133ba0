"""SceneEditor: applies the user's changes to the scene, the count, the character and its parts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from viewer.app.loading import Loading
from viewer.app.state import Notice, ViewerState
from viewer.gl.errors import GraphicsError
from viewer.world.part_choice import PartChoice
from viewer.world.world import Item


class SceneEditor:
    """`try_drawing` raises GraphicsError for items that cannot be drawn. A script's own crowds are never replaced."""

    def __init__(self, state: ViewerState, try_drawing: Callable[[Sequence[Item]], None]) -> None:
        self._state, self._try_drawing = state, try_drawing
        self.loading: Loading | None = None

    def rebuild(self, **changes: Any) -> bool:
        """Make the crowd again with some fields of its SceneSpec changed. If that fails, the old one stays."""
        state, old = self._state, self._state.crowd
        if state.spec is None or old is None:
            return False
        parts = state.parts.choice(old)
        parts = parts.carried_to(changes["rig"]) if "rig" in changes else parts
        spec, scale = replace(state.spec, **changes).with_parts(parts), state.scales.get(old, 1.0)
        try:
            crowd = spec.build()
            crowd.step_rate, crowd.in_place = old.step_rate, old.in_place
            crowd.set_appearance(scales=crowd.scales * scale)
            spec.keep_on_ground(crowd, 1.0, scale)
            state.limit_full_detail([crowd], len(crowd))
            self._try_drawing([crowd, *spec.props])
        except (GraphicsError, MemoryError) as error:
            self._refuse(error)
            return False
        state.shown, state.spec, state.scales[crowd] = [crowd, *spec.props], spec, scale
        state.parts.choose(crowd, parts)
        state.refresh()
        if state.navigator.untouched or set(changes) != {"count"}:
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

    def open_files(self, paths: list[Path], busy: bool = False) -> None:
        """Start to load files, as a character or as more clips."""
        if self.loading or busy:
            self._state.tell("Wait for the load or the stress test that is under way, then try again.")
        elif self._state.spec and paths:
            self.loading, self._state.notice = Loading(paths, self._state.spec), None

    def update(self) -> None:
        """Show what has finished loading."""
        if not (self.loading and self.loading.done):
            return
        result, error, self.loading = self.loading.result, self.loading.error, None
        if result is None:
            self._state.tell(error, is_error=True)
            return
        scene_plays_clips = any(crowd.controllers for crowd in self._state.world.crowds)
        if self.rebuild(rig=result.rig, files=result.files, clip=None if scene_plays_clips else result.new_clip):
            summary = f"Loaded {result.rig.name}: {len(result.rig.mesh.triangles):,} triangles"
            lines = [f"{summary}, {len(result.rig.animations)} clips", *result.warnings[:6]]
            self._state.notice = Notice("\n".join(lines), stays=bool(result.warnings))

    def _refuse(self, error: Exception) -> None:
        self._state.tell(f"The crowd is unchanged: {str(error) or 'there is not enough memory'}", is_error=True)
