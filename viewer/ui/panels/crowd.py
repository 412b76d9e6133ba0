"""The crowd's scene, count and scale."""

from imgui_bundle import imgui

from robots.crowd.crowd import MAX_ROBOTS
from robots.scenes.catalog import SCENES
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage
from viewer.world.scene_spec import parse_count

_SLIDER_END = 1_000_000
_LIVE = 20_000  # up to here the crowd follows the slider; beyond, it waits for the release


class CrowdPanel:
    def __init__(self) -> None:
        self._wanted: int | None = None  # while the slider is dragged
        self._typed = ""
        self.scale = 1.0

    def draw(self, stage: Stage) -> None:
        if stage.recipe is None:
            ui.pair("Robots, placed by your script", f"{len(stage.crowd):,}")
        else:
            if scene := ui.dropdown("Scene", stage.recipe.scene, list(SCENES), "What the crowd does."):
                stage.rebuild(scene=scene, clip=None)
            self._count(stage)
        self.scale = stage.robot_scale
        if ui.slider("Scale", self, "scale", (0.25, 4.0), "%.2fx", "The size of every robot.", log=True):
            stage.rescale(self.scale)

    def _count(self, stage: Stage) -> None:
        count = self._wanted or len(stage.crowd)
        ui.label("Robots")
        imgui.set_next_item_width(-ui.em(5.6))
        flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.no_input
        dragged, value = imgui.slider_int("##count", min(count, _SLIDER_END), 1, _SLIDER_END, "", flags)
        ui.tip("How many robots, from one to a million.")
        if dragged:
            self._wanted = count = int(float(f"{value:.2g}"))
        if self._wanted and (count <= _LIVE or not imgui.is_item_active()):
            self._wanted = None
            _resize(stage, count)
        imgui.same_line()
        imgui.set_next_item_width(-1)
        changed, text = imgui.input_text("##typed", f"{count:,}", imgui.InputTextFlags_.auto_select_all)
        self._typed = text if changed else self._typed
        if imgui.is_item_deactivated_after_edit():
            try:
                _resize(stage, parse_count(self._typed))
            except ValueError as error:
                stage.tell(str(error), is_error=True)
        ui.tip(f"Type a count such as 2500, 10k or 1m, up to {MAX_ROBOTS:,}, and press Enter.")


def _resize(stage: Stage, count: int) -> None:
    if count != len(stage.crowd):
        stage.rebuild(count=count)
