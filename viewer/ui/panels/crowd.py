"""Which crowd the panel acts on; its scene, count and scale; and the clock that all crowds share."""

from collections.abc import Callable

from imgui_bundle import imgui

from robots.crowd.crowd import MAX_ROBOTS, Crowd
from robots.scenes.catalog import SCENES
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import ValueField
from viewer.ui.panels.sliders import bare_slider, slider
from viewer.world.scene_spec import parse_count

_BESIDE = 5.6  # font heights, for a row's second control
_SLIDER_END = 1_000_000
_LIVE = 20_000  # robots; a larger crowd is slow to make, so it waits until the slider is let go


def draw_chooser(state: ViewerState) -> None:
    """Crowds are numbered by their place in the script's list."""
    crowds = {place: item for place, item in enumerate(state.world.drawn) if isinstance(item, Crowd)}
    if len(crowds) > 1:
        names = {crowd: f"[{place}] {crowd.rig.name}, {len(crowd):,}" for place, crowd in crowds.items()}
        hint = "The crowd for the clip buttons, the scale and the inspector. Clicking a robot chooses its crowd."
        current = next(name for crowd, name in names.items() if crowd is state.crowd)
        if chosen := ui.dropdown("Acting on", current, list(names.values()), hint):
            state.act_on(next(crowd for crowd, name in names.items() if name == chosen))


def draw_clock(state: ViewerState) -> None:
    if state.world.replays:  # the timeline is the clock
        return
    pacing = state.pacing
    step = "let the script run to its next sync" if pacing.script_keeps_time else "advance by one fixed step"
    if ui.button(
        "Resume" if pacing.paused else "Pause", "Stop or restart time (Space).", ui.em(4.6), lit=pacing.paused
    ):
        pacing.paused = not pacing.paused
    imgui.same_line()
    if ui.button("Step", f"Pause, and {step} (N)."):
        pacing.step_once()
    if pacing.script_keeps_time:
        return
    imgui.same_line()
    imgui.set_next_item_width(-1)
    scale = bare_slider("time", pacing.time_scale, (0.02, 1.0), "Time %.2fx", "Slow motion.", log=True)
    pacing.time_scale = scale or pacing.time_scale


class CrowdPanel:
    def __init__(self, editor: SceneEditor, ask_for_files: Callable[[], None]) -> None:
        self._editor, self._ask_for_files = editor, ask_for_files
        self._wanted: int | None = None  # while the slider is dragged
        self._count_field = ValueField("typed")
        self.scale = 1.0

    def draw(self, state: ViewerState) -> None:
        if (crowd := state.crowd) is None:
            return
        if state.spec:
            if scene := ui.dropdown("Scene", state.spec.scene, list(SCENES), "What the crowd does.", _BESIDE):
                self._editor.rebuild(scene=scene, clip=None)
            imgui.same_line()
            if ui.button("Open\u2026", "Load a character, more clips, tracks or rollouts. Or drop files here.", -1):
                self._ask_for_files()
            self._count(state, len(crowd))
        elif len(state.world.crowds) == 1:  # with several, the menu of crowds has their counts
            ui.pair("Robots, placed by your script", f"{len(crowd):,}")
        self.scale = state.scales.get(crowd, 1.0)
        if slider("Scale", self, "scale", (0.25, 4.0), "%.2fx", "The size of this crowd's robots.", log=True):
            state.rescale(crowd, self.scale)

    def _count(self, state: ViewerState, current: int) -> None:
        count = self._wanted or current
        ui.label("Robots")
        imgui.set_next_item_width(-ui.em(_BESIDE))
        if value := bare_slider("count", count, (1, _SLIDER_END), "", "How many robots, up to a million.", log=True):
            self._wanted = count = int(float(f"{value:.2g}"))
        if self._wanted and (count <= _LIVE or not imgui.is_item_active()):
            self._wanted = None
            self._resize(current, count)
        imgui.same_line()
        hint = f"Type a count such as 2500, 10k or 1m, up to {MAX_ROBOTS:,}, and press Enter."
        if (typed := self._count_field.draw(f"{count:,}", hint)) is not None:
            try:
                self._resize(current, parse_count(typed))
            except ValueError as error:
                state.tell(str(error), is_error=True)

    def _resize(self, current: int, count: int) -> None:
        if count != current:
            self._editor.rebuild(count=count)
